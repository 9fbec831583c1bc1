from __future__ import annotations

from collections import defaultdict

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.quant.target import is_real, uniform_type_of, with_element
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.ops.tf_type import ResourceType
from tfx_opt.dialects.tfl.transforms.quantization.target import LITE, QUANTIZE
from tfx_opt.ir import Builder, Operation, TensorType, Value
from tfx_opt.pipeline import module_pass

_READ, _ASSIGN = "tfl.read_variable", "tfl.assign_variable"


@module_pass("tfl-quantize-variables")
def quantize_variables(module: Module) -> None:
    """Store each float variable in the type to which a read of it is quantized, or else that of a value assigned to it.

    A variable stays as it is if its handle goes to any other op, such as a loop.
    """
    variables = defaultdict[tuple[str | None, str | None], list[Operation]](list)
    for handle in module.walk("tfl.var_handle"):
        variables[handle.get_str("container") or "", handle.get_str("shared_name") or ""].append(handle)
    for handles in variables.values():
        accesses = [user for handle in handles for user in reversed(handle.users)]
        if not all(access.name in (_READ, _ASSIGN) and is_real(_held(access)) for access in accesses):
            continue
        model = _quantized_model(accesses)
        if model is None or (type := uniform_type_of(model)) is None:
            continue
        for handle in handles:
            handle.result.set_type(TensorType(None, ResourceType((with_element(model.type, type),))))
            handle.set_attrs({"container": "", "shared_name": ""} | dict(handle.attributes))
        for access in accesses:
            if access.name == _READ:
                _read_quantized(access, type)
        for access in accesses:
            if access.name == _ASSIGN:
                _assign_quantized(access, type)


def _held(access: Operation) -> Value:
    return access.result if access.name == _READ else access.operands[1]


def _quantized_model(accesses: list[Operation]) -> Value | None:
    """A value whose type the variable takes."""
    read = [user.result for each in accesses if each.name == _READ for user in each.users if user.name == QUANTIZE]
    assigned = [source for each in accesses if each.name == _ASSIGN and (source := LITE.source_of(_held(each)))]
    return next((value for value in read + assigned if (type := uniform_type_of(value)) and type.axis is None), None)


def _read_quantized(read: Operation, type: UniformType) -> None:
    build = Builder.before(read)
    stored = build(_READ, read.operands[0], type=with_element(read.result.type, type))
    read.replace_with(LITE.build_dequantize(build, stored))


def _assign_quantized(assign: Operation, type: UniformType) -> None:
    real = assign.operands[1]
    value = LITE.source_of(real) or real
    if uniform_type_of(value) is not type:
        value = LITE.build_quantize(Builder.before(assign), value, type)
    assign.set_operand(1, value)
    if real.op is not None and not real.is_used:
        real.op.erase()
