"""The custom calls by which JAX says what StableHLO cannot say of open sizes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tfx_opt.analysis.calls import referenced_functions
from tfx_opt.analysis.constants import constant_ints, small_ints
from tfx_opt.dialects.hlo.ops.custom_calls import ANNOTATIONS, SHAPE_ASSERTION, assertion_message
from tfx_opt.dialects.hlo.ops.values import attribute_for
from tfx_opt.dialects.hlo.rules.canonical.dynamic import all_constant
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, SymbolTables, TensorType, Value
from tfx_opt.ir.types import shapes_are_compatible

_SHAPE_OPERANDS = "indices_of_shape_operands"
_WINDOW = ("window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding")


def needs_sizes(call: Operation) -> bool:
    """Whether the custom call means nothing until its sizes are fixed."""
    return call.get_str("call_target_name") in _STATIC_FORMS


def refine_custom_call(call: Operation) -> Operation | None:
    """Its operands have been refined. If it has given way to another op, return that."""
    target = call.get_str("call_target_name") or ""
    if target == SHAPE_ASSERTION and call.operands and not call.results:
        _settle_assertion(call)
    elif target in ANNOTATIONS and len(call.operands) == len(call.results) == 1:
        _set_shape(call.result, call.operands[0].type.shape)
    elif target in _STATIC_FORMS and (static := _STATIC_FORMS[target](call)):
        call.replace_with(static.results)
        return static
    else:
        _apply_shape_operands(call)
    return None


def _settle_assertion(call: Operation) -> None:
    known = all_constant(call.operands)
    if known is None:
        return
    if not all(known[0]):
        sizes = [number for numbers in known[1:] for number in numbers]
        raise call.plain_error(assertion_message(call.get_str("error_message") or "a shape assertion fails", sizes))
    call.erase()


def _set_shape(value: Value, shape: Sequence[int] | None) -> None:
    type = value.type
    if shape is not None and isinstance(type, TensorType) and shapes_are_compatible(tuple(shape), type.shape):
        value.set_type(TensorType(tuple(shape), type.element))


def _apply_shape_operands(call: Operation) -> None:
    """The last operands may be the shapes of the results."""
    kept = len(call.operands) - len(call.results)
    if kept < 0 or small_ints(call.attributes.get(_SHAPE_OPERANDS)) != list(range(kept, len(call.operands))):
        return
    if (shapes := all_constant(call.operands[kept:])) is None:
        return
    for result, shape in zip(call.results, shapes):
        _set_shape(result, shape)
    call.set_operands(call.operands[:kept])
    call.remove_attr(_SHAPE_OPERANDS)
    if layouts := call.get_list("operand_layouts", DenseElementsAttr):
        call.set_attr("operand_layouts", layouts[:kept])


def _top_k(call: Operation) -> Operation | None:
    k = constant_ints(call.operands[1]) if len(call.operands) == 2 else None
    return Builder.before(call).op("chlo.top_k", call.operands[:1], call.result_types, {"k": k[0]}) if k else None


def _random_bits(call: Operation) -> Operation | None:
    shape = constant_ints(call.operands[1]) if len(call.operands) == len(call.results) == 2 else None
    if shape is None or "rng_algorithm" not in call.attributes:
        return None
    _set_shape(call.results[1], shape)
    algorithm = {"rng_algorithm": call.attributes["rng_algorithm"]}
    return Builder.before(call).op("stablehlo.rng_bit_generator", call.operands[:1], call.result_types, algorithm)


def _reduce_window(call: Operation) -> Operation | None:
    name, count = "stablehlo.reduce_window", 2 * len(call.results)
    window, bodies = all_constant(call.operands[count:]), referenced_functions(call, SymbolTables())
    if window is None or len(window) != len(_WINDOW) or len(bodies) != 1 or len(bodies[0].regions[0].blocks) != 1:
        return None
    *lists, padding = window
    given = zip(_WINDOW, [*lists, list(zip(padding[::2], padding[1::2]))])
    attributes = {key: attribute_for(name, key, value) for key, value in given}
    body = bodies[0].regions[0].clone()
    end = body.entry.terminator
    Builder.before(end).op("stablehlo.return", end.operands)
    end.erase()
    return Builder.before(call).op(name, call.operands[:count], call.result_types, attributes, regions=[body])


_STATIC_FORMS: dict[str, Callable[[Operation], Operation | None]] = {
    "stablehlo.dynamic_top_k": _top_k,
    "stablehlo.dynamic_rng_bit_generator": _random_bits,
    "stablehlo.dynamic_reduce_window": _reduce_window,
}
