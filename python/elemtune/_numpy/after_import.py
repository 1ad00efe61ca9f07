"""Calls a function once a module has been imported, without importing it."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, TypeAlias

    Action: TypeAlias = Callable[[ModuleType], object]


class _Loader:
    """Stands in for a module's loader until that has run."""

    def __init__(self, spec: "ModuleSpec", action: "Action") -> None:
        self._spec, self._action = spec, action
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "ModuleType") -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        self._action(module)


class ImportWatch:
    """While it is started, the action for a module follows the import of that module."""

    def __init__(self, actions: "Mapping[str, Action]") -> None:
        self._actions = actions

    def start(self) -> None:
        """Also runs the actions for the modules that are there already."""
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        for name, action in self._actions.items():
            if sys.modules.get(name):
                action(sys.modules[name])

    def stop(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(self, name: str, path: "Any", target: "Any" = None, /) -> "ModuleSpec | None":
        if name not in self._actions or self not in sys.meta_path:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec: Any = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if spec:
                spec.loader = spec.loader and _Loader(spec, self._actions[name])
                return spec  # type: ignore[no-any-return]
        return None
