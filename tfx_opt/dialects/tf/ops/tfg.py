"""Grappler's dialect, which mirrors a GraphDef: each node is an op, in no order, with a control result.

A function's block has two arguments for each parameter: the value, and a control token for it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from tfx_opt.dialects.func import SIGNATURE_ATTRS, FunctionLike
from tfx_opt.dialects.tf.ops.tf_type import CONTROL_TOKEN, OPAQUE_TENSOR, TF_TYPE, are_cast_compatible
from tfx_opt.ir import Attribute, DictAttr, FunctionType, IntegerAttr, Operation, StringAttr, TypeAttr, Value
from tfx_opt.ir.constraints import ANY_ATTR, DICT_ARRAY_ATTR, STRING_ATTR, UNIT_ATTR, exactly, of_kind
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import (
    GRAPH_REGIONS,
    ISOLATED,
    NO_TERMINATOR,
    PURE,
    SYMBOL,
    TERMINATOR,
    AttrConstraint,
    AttrSpec,
    OpSpec,
    Port,
    RegionSpec,
)
from tfx_opt.ir.structured import Ints

GRAPH, FUNC, RETURN, GET_RESULT = "tfg.graph", "tfg.func", "tfg.return", "tfg.get_result"
NODE_NAME, DEVICE, ASSIGNED_DEVICE = "_mlir_name", "_mlir_device", "_mlir_assigned_device"

_CONTROL_FLOW = re.compile(r"tfg\.(?:Stateful|Stateless)?(If|Case|While|For)(Region)?")
_CONTROL_FLOW_ATTRIBUTES = {
    "If": ("then_branch", "else_branch", "Tcond", "Tin", "Tout", "output_shapes"),
    "Case": ("branches", "Tin", "Tout", "output_shapes"),
    "While": ("cond", "body", "parallel_iterations", "T", "output_shapes"),
    "For": ("body", "T"),
}
_FUNCTION_DEF_FIELDS = (
    "control_output", "description", "gradient", "is_stateful",
    "resource_arg_unique_ids_keys", "resource_arg_unique_ids_values",
)  # fmt: skip


@TF_TYPE.attribute("version")
class VersionAttr(Attribute):
    """A GraphDef's `versions`."""

    producer: int
    min_consumer: int
    bad_consumers: Ints = ()


def split_controls(values: Sequence[Value]) -> tuple[list[Value], list[Value]]:
    """The data among operands or results, and the control tokens."""
    return [v for v in values if v.type is not CONTROL_TOKEN], [v for v in values if v.type is CONTROL_TOKEN]


def _value_name(text: str) -> str:
    """Text made fit to follow a `%`, as MLIR does it."""
    name = re.sub(r"[^A-Za-z0-9_$.-]", lambda odd: f"{ord(odd[0]):02X}", text.replace(" ", "_"))
    return f"_{name}" if name[:1].isdigit() else name


def _argument_names(function: FunctionLike) -> list[str]:
    """The parser calls the token of `%x` `%x.ctl`, so a pair is renamed as one."""
    names: dict[str, None] = {}
    for index, attributes in enumerate(function.argument_attrs()[::2]):
        given = attributes.get("tfg.name")
        name = _value_name(given.value if isinstance(given, StringAttr) else "") or f"arg{2 * index}"
        while name in names or f"{name}.ctl" in names:
            name += f"_{index}"
        names |= {name: None, f"{name}.ctl": None}
    return list(names)


def _verify_controls_come_last(op: Operation) -> None:
    data, controls = split_controls(op.operands)
    if [*data, *controls] != list(op.operands):
        raise op.error("found a data operand after a control operand")


def _verify_graph(graph: Operation) -> None:
    if graph.body.arguments:
        raise graph.error("expects body without any arguments")


def _verify_function(function: FunctionLike) -> None:
    signature = function.type
    if function.body.argument_types != list(signature.inputs):
        raise function.error("entry block arguments must match the function signature")
    if [type is CONTROL_TOKEN for type in signature.inputs] != [False, True] * ((len(signature.inputs) + 1) // 2):
        raise function.error("expects each argument to be followed by its control token")
    for name, types in (("arg_attrs", signature.inputs), ("res_attrs", signature.results)):
        if (dicts := function.get_list(name, DictAttr)) is not None and len(dicts) != len(types):
            raise function.error(f"expects {len(types)} entries in '{name}', but got {len(dicts)}")
    end = function.body.last
    if end is None or end.name != RETURN:
        raise function.error(f"expects a {RETURN} at the end")
    returned, _ = split_controls(end.operands)
    if len(returned) != len(signature.results):
        raise function.error(
            f"expects {len(signature.results)} returned values but {RETURN} has {len(returned)} operands"
        )
    for index, (value, expected) in enumerate(zip(returned, signature.results)):
        if not are_cast_compatible(value.type, expected):
            raise function.error(f"type mismatch for returned value #{index}: '{value.type}' vs '{expected}'")


def _verify_return(op: Operation) -> None:
    _verify_controls_come_last(op)
    if len(op.get_list("control_ret_attrs", DictAttr) or ()) != len(split_controls(op.operands)[1]):
        raise op.error("expected as many control result attributes as there are control operands")


def _node_spec(name: str) -> OpSpec:
    control_flow = _CONTROL_FLOW.fullmatch(name)
    if name in ("tfg.yield", "tfg.condition") or (control_flow and control_flow[2]):
        return OpSpec(name, registered=False)  # The region forms pass through in generic form.
    own = _CONTROL_FLOW_ATTRIBUTES[control_flow[1]] if control_flow else ()
    return OpSpec(
        name,
        operands=[Port("inputs", variadic=True)],
        results=[
            Port(_value_name(name.removeprefix("tfg.")) or "result", variadic=True),
            Port("ctl", exactly(CONTROL_TOKEN, "control")),
        ],
        attributes=[AttrSpec(attribute, ANY_ATTR, optional=True) for attribute in own],
        verify_types=_verify_controls_come_last,
    )


_OPAQUE = exactly(OPAQUE_TENSOR, "opaque tensor")
_FUNCTION_TYPE_ATTR = AttrConstraint(
    "type attribute of function type",
    lambda value: isinstance(value, TypeAttr) and isinstance(value.value, FunctionType),
)


class _Grappler(Dialect):
    def make_spec(self, name: str) -> OpSpec:
        return _node_spec(name)


TFG = _Grappler("tfg", inlinable=False, closed=False, evaluates=False)
TFG.op(
    GRAPH,
    attributes=[AttrSpec("version", of_kind(VersionAttr, "a graph version"))],
    regions=[RegionSpec("nodes")],
    traits=[ISOLATED, GRAPH_REGIONS, NO_TERMINATOR],
    verify=_verify_graph,
)
TFG.op(
    FUNC,
    op_class=FunctionLike,
    attributes=[
        AttrSpec("sym_name", STRING_ATTR),
        AttrSpec("function_type", _FUNCTION_TYPE_ATTR),
        AttrSpec("generic", UNIT_ATTR, optional=True),
        *SIGNATURE_ATTRS,
        *[AttrSpec(name, ANY_ATTR, optional=True) for name in _FUNCTION_DEF_FIELDS],
    ],
    regions=[RegionSpec("body")],
    traits=[ISOLATED, GRAPH_REGIONS, SYMBOL],
    verify=_verify_function,
    argument_names=_argument_names,
)
TFG.op(
    RETURN,
    operands=[Port("operands", variadic=True)],
    attributes=[AttrSpec("control_ret_attrs", DICT_ARRAY_ATTR)],
    traits=[PURE, TERMINATOR],
    parents=[FUNC],
    verify_types=_verify_return,
)
TFG.op(
    GET_RESULT,
    operands=[Port("value", _OPAQUE)],
    results=[Port("result", _OPAQUE)],
    attributes=[AttrSpec("name", STRING_ATTR), AttrSpec("number", of_kind(IntegerAttr, "integer attribute"))],
    traits=[PURE],
)
