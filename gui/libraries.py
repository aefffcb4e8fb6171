"""The scientific libraries take seconds to import, so that happens in the pool once the window shows."""

import gc
from functools import cache
from importlib import import_module

from logitcheck.gui.tasks import importing

# In the order in which a user needs them.
_MODULES = [
    "logitcheck.analysis.data.load",
    "logitcheck.analysis.model.prepare",
    "logitcheck.gui.data_page",
    "logitcheck.gui.variables_page",
    "logitcheck.analysis.run",
    "logitcheck.gui.canvas",
]


@cache
def preload() -> None:
    for name in _MODULES:
        with importing:
            import_module(name)
        gc.freeze()  # a full collection over these modules would stall the window
    with importing:
        import_module("logitcheck.analysis.run").preload()
    gc.freeze()
