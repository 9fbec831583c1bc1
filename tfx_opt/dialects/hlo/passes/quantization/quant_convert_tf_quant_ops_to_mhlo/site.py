"""One op that is being lowered: its operands with quantized types, and the way back to integers."""

from __future__ import annotations

from typing import Any

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.hlo.ops.values import attribute_for
from tfx_opt.dialects.hlo.transforms.qint import as_integers, integer_constant, is_qint
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.rules.lowering.steps import require
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import F32, Builder, DenseElementsAttr, IntegerType, Operation, TensorType, Type, Value
from tfx_opt.rewrite.drafting import Target
from tfx_opt.rewrite.expressions import Decline


class Site:
    """`integers` has, for the results of the ops lowered before, the integers of which they are now casts."""

    def __init__(self, op: Operation, dialect: str, integers: dict[Value, Value]) -> None:
        self.op = op
        self._dialect = dialect
        self._integers = integers
        self._build = Builder.before(op)

    def emit(self, name: str, *operands: Value, type: Type, **attributes: Any) -> Value:
        name = name if "." in name else f"{self._dialect}.{name}"
        given = {key: value for key, value in attributes.items() if value is not None}
        made = {key: x if isinstance(x, int) else attribute_for(name, key, x) for key, x in given.items()}
        op = self._build.op(name, operands, [type], made)
        Target().check(op)
        return op.result

    def axis(self, prefix: str) -> int | None:
        axis = self.op.get_int(f"{prefix}quantization_axis")
        return None if axis is None or axis < 0 or self.op.operand(f"{prefix}scales").type.rank == 0 else axis

    def type_of(self, value: Value, prefix: str, axis: int | None = None) -> TensorType:
        """The value's type, quantized by the op's operands and attributes whose names start with `prefix`."""
        require(value.type.shape is not None, "the rank of an operand is unknown")
        storage = as_integers(value.type).element
        assert isinstance(storage, IntegerType)
        scales, zero_points = [self._numbers(f"{prefix}{name}") for name in ("scales", "zero_points")]
        least, greatest = [self.op.get_int(f"{prefix}quantization_{end}_val") or 0 for end in ("min", "max")]
        try:
            axis = self.axis(prefix) if axis is None else axis
            return TensorType(value.type.shape, UniformType(storage, F32, scales, zero_points, axis, (least, greatest)))
        except ValueError as problem:
            raise Decline(str(problem)) from None

    def _numbers(self, name: str) -> tuple[Any, ...]:
        constant = constant_of(self.op.operand(name))
        if not isinstance(constant, DenseElementsAttr):
            raise Decline(f"its '{name}' must be constant")
        return tuple(constant.stored_values()) * (constant.size if constant.is_splat else 1)

    def quantized(self, value: Value, prefix: str, axis: int | None = None) -> Value:
        type, plain = self.type_of(value, prefix, axis), as_integers(value.type)
        if value in self._integers:
            return self.emit("bitcast_convert", self._integers[value], type=type)
        if constant := value.defined_by("tf.Const"):
            return self._build(f"{self._dialect}.constant", type=type, value=integer_constant(constant))
        cast = value.defined_by("tf.Cast")
        if cast is None or is_qint((source := cast.operands[0]).type) or source.type.shape is None:
            return self.emit("bitcast_convert", cast_to(self._build, value, plain), type=type)
        if isinstance(known := constant_of(source), DenseElementsAttr) and known.type is plain:
            return self._build(f"{self._dialect}.constant", type=type, value=known)
        return self.emit("bitcast_convert", self.emit("convert", source, type=plain), type=type)

    def finish(self, value: Value) -> None:
        """Replace the op. Only a user that is no cast goes on seeing TensorFlow's type."""
        result, sources = self.op.result, [x.op for x in self.op.operands if x.op and is_qint(x.type)]
        if is_qint(result.type):
            integers = self.emit("bitcast_convert", value, type=as_integers(result.type))
            for cast in result.users:
                if cast.name == "tf.Cast" and not is_qint(cast.result.type) and cast.result.type.shape is not None:
                    cast.replace_with(self.emit("convert", integers, type=cast.result.type))
            value = cast_to(self._build, integers, result.type)
            self._integers[value] = integers
        self.op.replace_with(value)
        for source in dict.fromkeys([*sources, value.op]):
            if source and source.name in ("tf.Cast", "tf.Const") and not source.is_used:
                source.erase()
