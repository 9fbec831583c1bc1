"""Composites that are one custom op, whose options come from the function's attributes."""

from __future__ import annotations

import struct
from collections.abc import Mapping

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.ops.attributes import ConstBytesAttr
from tfx_opt.dialects.tfl.passes.lowering.tfl_prepare_composite_funcs_tf.composite import (
    Body,
    Fusion,
    Options,
    Unfit,
    require,
    require_counts,
)
from tfx_opt.ir import F32, ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr

FUSABLE = "tfl_fusable_op"
_DETECTION = "TFLite_Detection_PostProcess"
_UNPOOLING = "MaxUnpooling2D"
_WARP = "DenseImageWarp"
_NO_KERNEL = "this function becomes a custom op, which TFLite runs only if the application gives it a kernel"

_Kinds = Mapping[str, type[Attribute]]
_KIND_NAMES = {IntegerAttr: "an integer", FloatAttr: "a float", StringAttr: "a string", ArrayAttr: "an array"}
_DETECTION_OPTIONS: _Kinds = {
    **dict.fromkeys(["max_detections", "max_classes_per_detection", "num_classes"], IntegerAttr),
    **dict.fromkeys(["nms_score_threshold", "nms_iou_threshold"], FloatAttr),
    **dict.fromkeys(["y_scale", "x_scale", "h_scale", "w_scale"], FloatAttr),
    "use_regular_nms": IntegerAttr,
}
_TEXT_OPTIONS: dict[str, _Kinds] = {
    "tftext:WhitespaceTokenizer": {},
    "tftext:Ngrams": {
        "width": IntegerAttr,
        "string_separator": StringAttr,
        "axis": IntegerAttr,
        "reduction_type": StringAttr,
    },
    "tftext:custom:SgnnProjection": {"hash_seed": ArrayAttr, "buckets": IntegerAttr},
}
_PADDING_CODES = {"SAME": 1, "VALID": 2}


def _custom_op(function: Func, code: str, data: bytes) -> Body:
    attributes = {"custom_code": StringAttr(code), "custom_option": ConstBytesAttr(data)}
    return lambda build, arguments: build.op("tfl.custom", arguments, function.type.results, attributes).results


def _picked(options: Options, kinds: _Kinds) -> Options:
    for name, kind in kinds.items():
        require(isinstance(options.get(name), kind), f"{name} attribute is not set or not {_KIND_NAMES[kind]}")
    return {name: options[name] for name in kinds}


def _flexbuffer(options: Options) -> bytes:
    from flatbuffers import flexbuffers

    values = {name: _plain_value(name, option) for name, option in options.items()}
    builder = flexbuffers.Builder()
    with builder.Map():
        for name, value in values.items():
            builder.Key(name)
            if isinstance(value, list):
                builder.TypedVectorFromElements(value, flexbuffers.Type.INT)
            else:
                builder.Add(value)
    return bytes(builder.Finish())


def _plain_value(name: str, option: Attribute) -> float | str | list[int]:
    if isinstance(option, IntegerAttr | FloatAttr):
        return option.value
    if isinstance(option, StringAttr) and option.data.decode(errors="replace") == option.value:
        return option.value
    if isinstance(option, ArrayAttr) and (numbers := _integers(option)) is not None:
        return numbers
    raise Unfit(f"the option '{name}' is no number, text or list of integers")


def _integers(array: ArrayAttr) -> list[int] | None:
    numbers = [element.value for element in array if isinstance(element, IntegerAttr)]
    return numbers if len(numbers) == len(array.elements) else None


def _detection(function: Func, options: Options) -> Body:
    require_counts(function, _DETECTION, arguments=3, results=4)
    kinds = dict(_DETECTION_OPTIONS)
    if "detections_per_class" in options:
        kinds["detections_per_class"] = IntegerAttr
    return _custom_op(function, _DETECTION, _flexbuffer(_picked(options, kinds)))


def _unpooling(function: Func, options: Options) -> Body:
    """Its options are the bytes of a `TfLitePoolParams`, which has widths before heights."""
    require_counts(function, _UNPOOLING, arguments=2, results=1)
    window, strides = _pair(options, "pool_size"), _pair(options, "strides")
    padding = options.get("padding")
    if not isinstance(padding, StringAttr):
        raise Unfit(f"'padding' attribute for {_UNPOOLING} is not set or not a string")
    require(padding.value in _PADDING_CODES, f"Padding for {_UNPOOLING} must be 'SAME' or 'VALID'")
    data = struct.pack("<5i20x", _PADDING_CODES[padding.value], *reversed(strides), *reversed(window))
    return _custom_op(function, _UNPOOLING, data)


def _pair(options: Options, name: str) -> list[int]:
    array, subject = options.get(name), f"'{name}' attribute for {_UNPOOLING}"
    if not isinstance(array, ArrayAttr) or len(array.elements) != 2:
        raise Unfit(f"{subject} must be set and has size of 2")
    numbers = _integers(array) or []
    require(numbers, f"{subject} does not contain integer values")
    require(all(0 < number < 2**31 for number in numbers), f"{subject} is out of range")
    return numbers


def _warp(function: Func, options: Options) -> Body:
    require_counts(function, _WARP, arguments=2, results=1)
    for role, type in zip(("Image", "Flow", "Output"), (*function.type.inputs, *function.type.results)):
        require(type.rank == 4 and type.element is F32, f"{role} should be a 4D float tensor")
    return _custom_op(function, _WARP, b"")


def users_own(code: str) -> Fusion:
    """For a function that its author has marked `tfl_fusable_op`."""

    def plan(function: Func, options: Options) -> Body:
        return _custom_op(function, code, _flexbuffer({key: options[key] for key in options if key != FUSABLE}))

    return Fusion(plan)


def _text(code: str, kinds: _Kinds) -> Fusion:
    def plan(function: Func, options: Options) -> Body:
        return _custom_op(function, code, _flexbuffer(_picked(options, kinds)) if kinds else b"")

    return Fusion(plan)


CUSTOM_OPS = {
    _DETECTION: Fusion(_detection, new_name=_DETECTION),  # No hazard: its body is only ever a placeholder.
    f"addons:{_UNPOOLING}": Fusion(_unpooling, _NO_KERNEL, _UNPOOLING),
    f"addons:{_WARP}": Fusion(_warp, _NO_KERNEL, _WARP),
}
TEXT_OPS = {code: _text(code, kinds) for code, kinds in _TEXT_OPTIONS.items()}
