"""Sections, estimators and measures declare themselves, so adding one takes a module and nothing else."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Protocol, TypeVar


class Declaration(Protocol):
    @property
    def key(self) -> str: ...

    @property
    def position(self) -> int: ...


Declared = TypeVar("Declared", bound=Declaration)


@cache
def discovered(package: ModuleType, kind: type[Declared]) -> dict[str, Declared]:
    """Every object of this kind in the package's modules, by key and in order of position."""
    names = (module.name for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."))
    found = [each for name in names for each in vars(import_module(name)).values() if isinstance(each, kind)]
    return {each.key: each for each in sorted(found, key=lambda each: each.position)}
