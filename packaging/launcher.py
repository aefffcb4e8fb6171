"""Where the bundle starts, both as the program and as the process that it spawns for an export."""

import os
import sys
from pathlib import Path

from logitcheck.main import main

# The bundled fontconfig cannot count on the system to have a configuration, or one that it can read.
os.environ["FONTCONFIG_FILE"] = str(Path(__file__).with_name("fonts.conf"))

if sys.platform == "linux":
    # A font list left by another matplotlib would lack the bundled fonts.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    os.environ["MPLCONFIGDIR"] = str(cache / "logitcheck")
    # A PDF viewer opened from the window must get the system's libraries, not the bundled ones.
    # This process has read the path already, and the reset makes a spawned copy set it afresh.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

if sys.stderr is None:  # a Windows program without a console
    sys.stdout = sys.stderr = sys.__stderr__ = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115

sys.exit(main())
