"""The scientific libraries take seconds to import, so that happens in the pool once the window shows."""

import gc
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from logitcheck.gui.workers.pool import importing

_PAGES = ["gui.steps.data.page", "gui.steps.data.choices", "gui.steps.variables.page"]
_VIEWS = [
    "gui.widgets.canvas",
    "gui.model_tools.new_data",
    "gui.model_tools.calculator",
    "gui.model_tools.scoring",
]
FOR_DATA = ["analysis.data.load", "analysis.tasks.prepare", *_PAGES]
FOR_RUN_STEP = ["gui.steps.run.page"]
FOR_PROJECTS = ["analysis.saving.project_file"]
FOR_RESULTS = [*FOR_DATA, *FOR_RUN_STEP, *FOR_PROJECTS, "analysis.run", "analysis.comparison", *_VIEWS]
_loaded: set[str] = set()


def need(names: Iterable[str]) -> None:
    """For workers. What they import first, the window's thread never has to wait for."""
    for name in names:
        if name not in _loaded:
            with importing:
                import_module(f"logitcheck.{name}")
            gc.freeze()  # a full collection over these modules would stall the window
            _loaded.add(name)


def are_loaded(names: Iterable[str]) -> bool:
    return _loaded.issuperset(names)


@cache
def start_analysis() -> None:
    """Before any model is prepared."""
    need(["analysis.tasks.prepare", "analysis.numerics.tuning"])
    with importing:
        sys.modules["logitcheck.analysis.numerics.tuning"].tune_process()


@cache
def preload() -> None:
    """In the order in which a user needs them."""
    need(FOR_RESULTS)
    start_analysis()
    with importing:
        sys.modules["logitcheck.analysis.run"].preload()
    gc.freeze()
