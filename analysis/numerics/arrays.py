"""Names for the reader. NumPy's own stubs lose or mistake the element type too often to check it."""

from typing import TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray
Integers: TypeAlias = np.ndarray
Flags: TypeAlias = np.ndarray
