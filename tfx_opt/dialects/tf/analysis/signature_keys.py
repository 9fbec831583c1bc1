"""The keys by which a caller knows the inputs and outputs of an exported function."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import entry_names
from tfx_opt.dialects.tf.ops.tf_saved_model import INDEX_PATH
from tfx_opt.ir import ArrayAttr, Attribute, IntegerAttr, StringAttr
from tfx_opt.support.naming import UniqueNames

IndexPath = list[str | int]
"""Where a tensor stands in a structure of lists and dictionaries."""


def index_path(attributes: Mapping[str, Attribute]) -> IndexPath | None:
    path = attributes.get(INDEX_PATH)
    if not isinstance(path, ArrayAttr):
        return None
    return [step.value for step in path if isinstance(step, StringAttr | IntegerAttr)]


def argument_keys(function: Func) -> list[str | None]:
    """None for an argument with no index path, such as one that is bound to a variable."""
    dicts = function.argument_attrs()
    given = [attributes.get("tf._user_specified_name") for attributes in dicts]
    names = [name.value if isinstance(name, StringAttr) else "" for name in given]
    return keys_for(list(map(index_path, dicts)), names, "input")


def result_keys(function: Func) -> list[str | None]:
    paths = list(map(index_path, function.result_attrs()))
    return keys_for(paths, [""] * len(paths), "output")


def result_names(function: Func) -> list[str]:
    """A name of its own for each result: its key, or else the tensor that it fetches, or else `out0`, `out1`, ..."""
    fetches = [name.strip().removesuffix(":0") for name in entry_names(function, "outputs")]
    taken = UniqueNames()
    return [
        taken.claim(key or (fetches[index] if index < len(fetches) else f"out{index}"), "_")
        for index, key in enumerate(result_keys(function))
    ]


def keys_for(paths: Sequence[IndexPath | None], names: Sequence[str], stem: str) -> list[str | None]:
    """A path that starts with a key is spelled out, as `tokens/values`.

    One that starts with a position goes by its name, such as its Python parameter's, and the rest of the path if
    several tensors share that. With no name it is numbered, as `output_0`.
    """
    counts = Counter(name for path, name in zip(paths, names) if path is not None)
    taken = UniqueNames()

    def key(index: int, path: IndexPath, name: str) -> str:
        if path and isinstance(path[0], str):
            return "/".join(map(str, path))
        if not name:
            return taken.claim(f"{stem}_{index}", "_")
        return taken.claim("_".join([name, *map(str, path[1:])]) if counts[name] > 1 else name, "_")

    return [None if path is None else key(index, path, name) for index, (path, name) in enumerate(zip(paths, names))]
