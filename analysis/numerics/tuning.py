"""Settings of the whole process that the arithmetic relies on."""

from importlib import import_module

import numpy as np
from threadpoolctl import threadpool_limits


def tune_process() -> None:
    """Call it once at start-up, before any analysis."""
    # The work is shared among our own threads, and a sum must not depend on how BLAS would divide it.
    import_module("scipy.linalg")  # SciPy brings a BLAS of its own, and only a loaded one can be limited
    threadpool_limits(1, "blas")
    # glibc hands freed memory back to the system, and page faults then cost as much as the arithmetic.
    # Freeing one large block teaches it to keep blocks up to that size.
    np.empty(30_000_000, np.uint8)
