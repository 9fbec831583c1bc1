"""Resource variables. TFLite keeps its own apart from those of TensorFlow's kernels, so all or none are converted."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import ResourceType, subtypes_of
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ, value_type_of, variable_name
from tfx_opt.dialects.tf.rules.lowering.steps import Term, require
from tfx_opt.dialects.tfl.ops.constraints import type_constraint
from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.dialects.tfl.rules.legalize.conversion import tfl
from tfx_opt.ir import Operation, TensorType, Type, Value
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.rewrite.conversion import Conversion

CAN_LEGALIZE = "tfl._legalize_tfl_variables"
"""On the module: what `tfl-analyze-variables-pass` has found."""

VARIABLES = Conversion(legal=["tfl"], partial=True)


def is_foreign_use(op: Operation) -> bool:
    """Whether one of TensorFlow's kernels would get a variable."""
    if op.spec.dialect != "tf" or op.name in (READ, ASSIGN) or op.interface(ControlFlow):
        return False
    declares = any(effect.resource == "Variable" for port in op.spec.operands for effect in port.effects)
    return declares or any(isinstance(type.element, ResourceType) and subtypes_of(type) for type in op.operand_types)


def _require_storable(type: Type | None) -> None:
    require(type, "the type of its variable is unknown")
    assert type is not None
    storable = type_constraint(facts_of("tfl.assign_variable")["runtime_in"][1])
    require(storable.accepts(type), f"TFLite has no variables of {type.element}")


@VARIABLES.op(HANDLE)
def open_variable(*, node: Operation, container: str = "", shared_name: str = "") -> Term:
    _require_storable(value_type_of(node.result))
    require(variable_name(node), "TFLite has no anonymous variables")
    return tfl.var_handle(container=container, shared_name=shared_name)


@VARIABLES.op(READ)
def read(handle: Value, *, node: Operation) -> Term:
    """The kernel resizes its result only if that has no rank. Any other gets the bytes, whatever their number."""
    type = node.result.type
    _require_storable(type)
    if type.shape is None or type.has_static_shape:
        return tfl.read_variable(handle)
    return tfl.cast(tfl.read_variable(handle).typed(TensorType(None, type.element)))


@VARIABLES.op(ASSIGN)
def assign(handle: Value, value: Value, *, validate_shape: bool = False) -> Term:
    _require_storable(value.type)
    return tfl.assign_variable(handle, value)
