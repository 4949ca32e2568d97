"""Finding the student's own modules, even those named like one that the process already has."""

import builtins
import sys
import types
from collections.abc import Collection
from typing import Any

from grader.loader.notebook_tools import DISPLAY, DISPLAY_PACKAGES
from grader.loader.source_file import ON_IMPORT_ERROR

_PREFIX = "_own_"  # so that a helper called `random` or `grader` does not replace the real one for others


class OwnModules:
    def __init__(self, files: Collection[str]) -> None:
        paths = [file.removesuffix(".py").split("/") for file in files if file.endswith(".py")]
        self.packages = {".".join(parts[:end]) for parts in paths for end in range(1, len(parts))}
        # By the module's name. A folder without __init__.py is a package that has no file.
        self.files: dict[str, str | None] = dict.fromkeys(self.packages)
        for parts in paths:
            self.files[".".join(parts).removesuffix(".__init__")] = "/".join(parts) + ".py"
        top_levels = [name for name in self.files if "." not in name]
        self.clashing = {
            name for name in top_levels if name in sys.stdlib_module_names or name in sys.modules
        }

    def private_name(self, name: str) -> str:
        """The module's key in `sys.modules`."""
        return _PREFIX + name if name.partition(".")[0] in self.clashing else name

    def public_name(self, private: str) -> str | None:
        """None if the module is not the student's."""
        name = private.removeprefix(_PREFIX)
        return name if name in self.files and self.private_name(name) == private else None

    def intercept_imports(self) -> None:
        """For the rest of this process."""
        self.plain_import = builtins.__import__
        builtins.__import__ = self.import_own_first

    def import_own_first(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if not globals or ON_IMPORT_ERROR not in globals:  # a library's import
            return self.plain_import(name, globals, locals, fromlist, level)
        importer, top = globals.get("__name__"), name.partition(".")[0]
        if level == 0 and name in self.files:
            asks_for_part = any(f"{name}.{item}" in self.files for item in fromlist or ())
            if asks_for_part or (self.files[name] and importer != self.private_name(name)):
                name = self.private_name(name)
        elif level == 0 and top in DISPLAY_PACKAGES:
            name = DISPLAY + name.removeprefix(top)
        return self.plain_import(name, globals, locals, fromlist, level)

    def add_fallback(self, module: types.ModuleType) -> None:
        """A student with a `random.py` may also mean the standard one."""
        name = module.__name__.removeprefix(_PREFIX)
        if name in self.clashing and name != "grader":

            def from_namesake(attribute: str) -> Any:
                if attribute.startswith("__") or f"{name}.{attribute}" in self.files:
                    raise AttributeError(attribute)
                return getattr(__import__(name), attribute)

            vars(module)["__getattr__"] = from_namesake
