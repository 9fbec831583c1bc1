from __future__ import annotations

import re

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.signature_keys import index_path
from tfx_opt.dialects.tf.transforms.ports import assignments, input_keys, require_signatures, unknown_name
from tfx_opt.dialects.tf.transforms.shape_inference import ModuleInference
from tfx_opt.ir import DYNAMIC, Shape, TensorType, Type
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.pipeline import module_pass

_EXAMPLE = "pixels=1,?,?,3"
_SWEEPS = 10


@module_pass("tf-set-input-shapes")
def set_input_shapes(module: Module, *, shapes: tuple[str, ...] = (), batch_size: int | None = None) -> None:
    """Fix sizes that the inputs of signatures leave open, and infer what follows.

    Each of `shapes` is a key and its sizes, as in `"pixels=1,?,?,3"`; it applies in every signature that has the key.
    `batch-size` is the first size of each input that has none there, but for the parts of sparse and ragged
    tensors. A size that contradicts the model's is an error.
    """
    if not shapes and batch_size is None:
        return
    functions = require_signatures(module)
    wanted = {key: _parse(module, key, text) for key, text in assignments(module, shapes, _EXAMPLE).items()}
    known = [key for function in functions for key in input_keys(function)]
    for key in wanted:
        if key not in known:
            raise unknown_name(module, "input", key, known)
    types = {function: _with_shapes(function, wanted) for function in functions}
    if batch_size is not None:
        _set_batch_size(module, types, batch_size)
    inference = ModuleInference(module, _SWEEPS)
    for function, own in types.items():
        inference.set_arguments(function, own)
    inference.run()


def _parse(module: Module, key: str, text: str) -> Shape:
    sizes = [size.strip() for size in re.split("[,x]", text.strip("[](), "))] if text.strip("[](), ") else []
    if not all(re.fullmatch(r"\?|-1|None|[0-9]{1,18}", size) for size in sizes):
        raise module.plain_error(f"'{text}' is not a shape for the input '{key}'; write it as in {_EXAMPLE}")
    return tuple([int(size) if size.isdecimal() else DYNAMIC for size in sizes])


def _with_shapes(function: Func, wanted: dict[str, Shape]) -> list[Type]:
    types = list(function.type.inputs)
    for index, key in enumerate(input_keys(function)):
        type, shape = types[index], wanted.get(key)
        if shape is None:
            continue
        if not isinstance(type, TensorType) or not shapes_are_compatible(type.shape, shape):
            given = TensorType(shape, type.element)
            raise function.plain_error(f"the input '{key}' is a {type}, and cannot become a {given}")
        sizes = [old if new == DYNAMIC else new for old, new in zip(type.shape or shape, shape)]
        types[index] = type.with_shape(tuple(sizes))
    return types


def _set_batch_size(module: Module, types: dict[Func, list[Type]], size: int) -> None:
    if size < 1:
        raise module.plain_error(f"the batch size must be at least 1, not {size}")
    has_batch = False
    described: dict[str, None] = {}
    for function, own in types.items():
        for index, (key, attributes) in enumerate(zip(input_keys(function), function.argument_attrs())):
            type, path = own[index], index_path(attributes) or []
            described[f"'{key}' is a {type}"] = None
            is_part = len(path) > 1 and isinstance(path[0], str)
            if not isinstance(type, TensorType) or is_part:
                continue
            if type.shape is None:
                function.advise(f"the input '{key}' gets no batch size, as its rank is unknown; give its whole shape")
            elif type.shape and type.shape[0] in (DYNAMIC, size):
                own[index], has_batch = type.with_shape((size, *type.shape[1:])), True
    if not has_batch:
        raise module.plain_error(f"no input can take the batch size {size}: {', '.join(described) or 'there is none'}")
