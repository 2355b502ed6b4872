"""From what a user types or passes to the names that settings hold. This runs their file."""

import ast
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mdw.config.models import MODELS, OWN_MODEL
from mdw.custom.capture import capture, name_of
from mdw.custom.loading import UserCode, code_in, module_of, pyg_layer
from mdw.custom.sources import Source, keep, model_files, read_source
from mdw.errors import MDWError
from mdw.home import models_folder

PYG_LAYERS = ("pyg:GATv2Conv", "pyg:GraphConv", "pyg:TransformerConv")  # those that pages offer
NETWORK_ARGUMENTS = ("in_channels", "hidden_channels", "num_layers", "out_channels")
# In the models folder, a function's one parameter says what it is.
ROLES = {"degree": "degree_weight", "degrees": "degree_weight", "layers": "similarity"}


def check_stands_alone(source: Source, path: Path) -> None:
    """An edit to a neighbouring file would change results without changing the hash."""
    try:
        nodes = list(ast.walk(ast.parse(source.text)))
    except SyntaxError:
        return  # loading it says where
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [getattr(node, "module", None) or alias.name for alias in node.names]
            for name in (module.partition(".")[0] for module in modules):
                beside = path.parent / f"{name}.py", path.parent / name / "__init__.py"
                if name != "mdw" and any(each.is_file() for each in beside):
                    raise MDWError(
                        f"{source.place(node.lineno)}: {name} is a file of yours, whose edits MDW "
                        f"would not notice. Move what you need from it into {path.name}."
                    )


def from_file(path: Path) -> Source:
    source = read_source(path)
    check_stands_alone(source, path)
    return source


def given(value: Any) -> UserCode:
    """From "FILE.py:name", or from the class or function itself."""
    if isinstance(value, str):
        file, _, name = value.rpartition(":")
        places = Path(file).expanduser(), models_folder() / file
        if not (path := next(filter(Path.is_file, places), None)):
            raise MDWError(f"There is no file {file}, here or in {models_folder()}.")
        source = from_file(path)
    else:
        source, name = capture(value), name_of(value)
    user_code = code_in(source, name)
    keep(source)
    return user_code


def takes(value: Any, count: int) -> bool:
    try:
        inspect.signature(value).bind(*range(count))
    except TypeError:
        return False
    return True


def model_reference(user_code: UserCode) -> str:
    from torch import nn
    from torch_geometric.nn import MessagePassing

    if not (isinstance(user_code.value, type) and issubclass(user_code.value, nn.Module)):
        raise user_code.fault("is not a torch.nn.Module class.")
    is_layer = issubclass(user_code.value, MessagePassing)
    if is_layer and not takes(user_code.value, 2):
        raise user_code.fault("is a layer, so it is made as Class(in_channels, out_channels).")
    if not is_layer and not takes(user_code.value, len(NETWORK_ARGUMENTS)):
        raise user_code.fault(
            "is no MessagePassing layer, so it is a whole model, made as "
            f"Class({', '.join(NETWORK_ARGUMENTS)})."
        )
    return f"{'layer' if is_layer else 'network'}:{function_reference(user_code)}"


def function_reference(user_code: UserCode) -> str:
    assert user_code.source
    return f"{user_code.name}@{user_code.source.hash}"


def load_model(model: Any) -> str:
    if isinstance(model, str) and ".py:" not in model:
        if model.startswith("pyg:"):
            pyg_layer(model.removeprefix("pyg:"))
        if model.lower() in MODELS or OWN_MODEL.fullmatch(model):
            return model
        named = {
            o.reference: o.file for o in offers()[0] if (o.setting, o.name) == ("model", model)
        }
        if len(named) > 1:
            each = " or ".join(f"{file}:{model}" for file in named.values())
            raise MDWError(f"The models folder has more than one {model}. Give {each}.")
        return next(iter(named), model)
    if isinstance(model, type) and model.__module__.startswith("torch_geometric.nn.conv"):
        return load_model(f"pyg:{model.__name__}")
    return model_reference(given(model))


def load_functions(values: dict[str, Any]) -> dict[str, Any]:
    """The same settings, with files and functions replaced by their references.

    Never call this on what a browser sent: it runs whatever file is named.
    """
    resolved = dict(values)
    for name in ("degree_weight", "similarity"):
        if callable(value := values.get(name)) or ".py:" in str(value):
            resolved[name] = function_reference(given(value))
    return resolved


class Offer(NamedTuple):
    """Something in the models folder that a page can list."""

    setting: str  # "model", "degree_weight" or "similarity"
    reference: str
    name: str
    file: str


def offers() -> tuple[list[Offer], list[str]]:
    """What the models folder holds, and a sentence for each file or model that can't be used."""
    found: list[Offer] = []
    problems: list[str] = []
    for path in model_files():
        try:
            found += offers_in(from_file(path), path.name, problems)
        except (MDWError, OSError) as error:
            problems.append(str(error))
    return found, problems


def offers_in(source: Source, file: str, problems: list[str]) -> Iterator[Offer]:
    module = module_of(source)
    for name, value in list(vars(module).items()):
        if name.startswith("_") or getattr(value, "__module__", None) != module.__name__:
            continue
        user_code = UserCode(name, value, source)
        if inspect.isfunction(value):
            if role := ROLES.get(",".join(inspect.signature(value).parameters)):
                yield Offer(role, function_reference(user_code), name, file)
        else:
            try:
                yield Offer("model", model_reference(user_code), name, file)
            except MDWError as error:
                if reads_graphs(value):
                    problems.append(f"{error} If it is only a helper, begin its name with _.")


def reads_graphs(value: Any) -> bool:
    """Is it meant as a layer or a model, unlike a helper such as an MLP?"""
    if not (isinstance(value, type) and callable(forward := getattr(value, "forward", None))):
        return False
    return hasattr(value, "propagate") or "edge_index" in inspect.signature(forward).parameters
