"""Every timing in docs/performance.md, one after another. It takes about a quarter of an hour.

Usage: python benchmarks/everything.py [--rscript PATH]
"""

import subprocess
import sys
from pathlib import Path

for script, *arguments in [
    ["against_r.py", *sys.argv[1:]],
    ["scaling.py"],
    ["reading.py"],
    ["window.py", "1000000"],
]:
    subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)
