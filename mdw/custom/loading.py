"""Running the user's code, and tracing its errors back to their own file and line."""

import ast
import linecache
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

from mdw.config.models import OWN_FUNCTION
from mdw.custom.sources import Source, source_of
from mdw.errors import MDWError

LOADING = threading.RLock()


class UserCode(NamedTuple):
    """A class or function of the user's, or one of PyG's layers."""

    name: str
    value: Any
    source: Source | None = None

    def fault(self, problem: str) -> MDWError:
        """An error that points at the definition, or at its forward method."""
        if self.source is None:
            return MDWError(f"{self.name} {problem}")
        code = getattr(getattr(self.value, "forward", self.value), "__code__", None)
        if code and code.co_filename == file_name(self.source):
            line = code.co_firstlineno
        else:
            tree = ast.parse(self.source.text)
            line = next((n.lineno for n in tree.body if getattr(n, "name", "") == self.name), 1)
        return MDWError(f"{self.source.place(line)}: {self.name} {problem}")

    @contextmanager
    def blamed(self, doing: str = "failed") -> Iterator[None]:
        """Turn an exception into an MDWError that names the user's file and line."""
        try:
            yield
        except MDWError:
            raise
        except Exception as error:
            problem = f"{doing}: {error_text(error)}"
            raise at_line(self.source, error) or self.fault(problem) from error


def file_name(source: Source) -> str:
    return f"mdw_own_{source.hash}.py"


def error_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:300]}"


def at_line(source: Source | None, error: BaseException) -> MDWError | None:
    """The error at the last line of the user's that it passed through, if there is one."""
    if source is None:
        return None
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno or 1 for frame in frames if frame.filename == file_name(source)]
    return MDWError(f"{source.place(lines[-1])}: {error_text(error)}") if lines else None


def module_of(source: Source) -> ModuleType:
    file = file_name(source)
    name = file.removesuffix(".py")
    with LOADING:
        if name in sys.modules:
            return sys.modules[name]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = file
        # PyG reads a layer's source to learn the arguments of its propagate call.
        linecache.cache[file] = len(source.text), None, source.text.splitlines(True), file
        try:
            exec(compile(source.text, file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            where = source.place(getattr(error, "lineno", None) or 1)
            problem = getattr(error, "msg", None) or error_text(error)
            raise at_line(source, error) or MDWError(f"{where}: {problem}.") from error
        return module


def code_in(source: Source, name: str) -> UserCode:
    if not callable(value := getattr(module_of(source), name, None)):
        raise MDWError(f"{source.places[0][1]} has no class or function called {name}.")
    return UserCode(name, value, source)


def pyg_layer(name: str) -> UserCode:
    import torch_geometric.nn

    layer = getattr(torch_geometric.nn, name, None)
    if not (isinstance(layer, type) and issubclass(layer, torch_geometric.nn.MessagePassing)):
        raise MDWError(f"PyG has no layer called {name}. Letter case counts, as in pyg:GATv2Conv.")
    return UserCode(name, layer)


def load(reference: str) -> UserCode:
    """What a setting names, such as "layer:MyConv@3f2a…" or "pyg:GATv2Conv"."""
    if found := OWN_FUNCTION.search(reference):
        return code_in(source_of(found["name"], found["hash"]), found["name"])
    return pyg_layer(reference.removeprefix("pyg:"))
