"""Calls a function once a module has been imported, without importing it."""

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Loader:
    """Stands in for a module's loader until that has run."""

    def __init__(self, spec: ModuleSpec, action: Callable[[], object]) -> None:
        self._spec, self._action = spec, action
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        self._action()


class ImportWatch:
    """While it is started, `action` follows the import of any of the named modules."""

    def __init__(self, names: tuple[str, ...], action: Callable[[], object]) -> None:
        self._names, self._action = names, action
        self._being_found: set[str] = set()

    def start(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def stop(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(self, name: str, path: object, target: object = None, /) -> ModuleSpec | None:
        if name not in self._names or name in self._being_found or name in sys.modules:
            return None
        self._being_found.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._being_found.discard(name)
        if spec and spec.loader:
            spec.loader = _Loader(spec, self._action)
        return spec  # type: ignore[no-any-return]
