from __future__ import annotations

import json
from typing import Any

import numpy as np

from tfx_opt.analysis.nodes import is_optional_feed, name_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.dialects.tf.ops.tf_type import STRING, ShapeAttr
from tfx_opt.dialects.tf.transforms.ports import assignments, inputs_of, remove_inputs, require_signatures, unknown_name
from tfx_opt.ir import Builder, ElementsAttr, TensorType, Type, Value
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import Kind, dtype_of, kind_of
from tfx_opt.numerics.errors import KernelError
from tfx_opt.pipeline import module_pass


@module_pass("tf-bind-inputs")
def bind_inputs(module: Module, *, values: tuple[str, ...] = ()) -> None:
    """Replace inputs of signatures with constants.

    Each of `values` is a key and a value in JSON, as in `keep_prob=1`, `training=false` or `"size=[224,224]"`. A
    string needs no quotes, and a single value fills a static shape. The key may also be the name of a
    `PlaceholderWithDefault` that no signature lists. It applies in every signature that has it.
    """
    if not values:
        return
    functions, texts = require_signatures(module), assignments(module, values, "keep_prob=1")
    feeds = {function: _feeds(function) for function in functions}
    known = [key for own in feeds.values() for key, _ in own]
    for key in texts:
        if key not in known:
            raise unknown_name(module, "input", key, known)
    for function, own in feeds.items():
        if any(function.walk(Graph)):
            raise function.plain_error("cannot bind inside a graph").hint("run tf-executor-to-functional-conversion")
        bound = [(key, value) for key, value in own if key in texts]
        for key, value in bound:
            _replace(function, value, _constant(function, key, texts[key], _declared_type(value)))
        remove_inputs(function, [value.index for _, value in bound if value.op is None])


def _feeds(function: Func) -> list[tuple[str, Value]]:
    inputs = inputs_of(function)
    optional = [(name_of(op), op.result) for op in function.walk() if is_optional_feed(op)]
    return [*inputs.items(), *[(name, value) for name, value in optional if name and name not in inputs]]


def _declared_type(value: Value) -> Type:
    declared = value.op.get_attr("shape", ShapeAttr) if value.op else None
    return TensorType(declared.shape, value.type.element) if declared and value.type.rank is None else value.type


def _replace(function: Func, value: Value, constant: ElementsAttr) -> None:
    build = Builder(function.body, function.body.first, (value.op or function).location)
    new = build_constant(build, constant)
    value.replace_uses(new if new.type is value.type else build("tf.Cast", new, type=value.type))
    if value.op is not None:
        value.op.erase()


def _constant(function: Func, key: str, text: str, type: Type) -> ElementsAttr:
    try:
        array = _strings(text) if type.element is STRING else _numbers(text, type.element)
        if not array.ndim and isinstance(type, TensorType) and type.has_static_shape:
            array = np.broadcast_to(array, type.shape or ())
        if not shapes_are_compatible(array.shape, type.shape):
            raise ValueError(f"its shape is {list(array.shape)}")
        return to_constant(array, type.element)
    except (ValueError, KernelError) as error:
        raise function.plain_error(f"the input '{key}' is a {type}, and cannot be {text[:60]}: {error}") from None


def _strings(text: str) -> Array:
    items = np.array(_json(text) if text.startswith(('"', "[")) else text, object)
    if not all(isinstance(item, str) for item in items.flat):
        raise ValueError("it must be a string, or lists of them of equal lengths")
    return np.array([to_bytes(item) for item in items.flat], object).reshape(items.shape)


def _numbers(text: str, element: Type) -> Array:
    spelled = text.lower().replace("infinity", "inf").replace("inf", "Infinity").replace("nan", "NaN")
    try:
        given = np.array(float(text) if "." in text and "[" not in text else _json(spelled))
    except ValueError:
        given = np.array(None)
    if given.dtype.kind not in "biuf":
        raise ValueError("it must be a number, true or false, or lists of them of equal lengths, such as [[1,2],[3,4]]")
    dtype = dtype_of(element)
    with np.errstate(all="ignore"):
        array = given.astype(dtype)
    fits = np.isfinite(array) == np.isfinite(given) if kind_of(dtype) in Kind.INEXACT else array == given
    if not np.all(fits):
        raise ValueError(f"{element} cannot hold it")
    return array


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg})") from None
