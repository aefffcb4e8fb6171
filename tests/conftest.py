import os

import pytest
from shared_files import ABSENT

from logitcheck.analysis.numerics.tuning import tune_process

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
tune_process()


@pytest.hookimpl(wrapper=True, tryfirst=True)  # outermost, so that it writes below pytest's list of skips
def pytest_terminal_summary(terminalreporter):
    yield
    skipped = [
        report for report in terminalreporter.stats.get("skipped", []) if ABSENT in report.longreprtext
    ]
    if skipped:
        terminalreporter.write_line(
            f"NOT RUN, because {ABSENT}: {len(skipped)} comparisons with R on the reference corpus, with"
            " published figures and with the awkward input files. Those in tests/against_r do not need it.",
            yellow=True,
        )
