"""The `tf` dialect: TensorFlow's ops, each read from a generated table when it is first seen."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from tfx_opt.dialects.tf.analysis.references import (
    READS_REFERENCE,
    may_change_referent,
    reads_reference,
    rewrite_veto,
)
from tfx_opt.dialects.tf.ops import computed_effects
from tfx_opt.dialects.tf.ops.markers import MUST_COMPILE, device_and_markers, must_compile
from tfx_opt.dialects.tf.ops.table import make_spec
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible, drop_ref
from tfx_opt.dialects.tf.verifiers import attach_verifiers
from tfx_opt.ir import FALSE, TRUE, Attribute, Builder, ElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import Branch, Call, ControlFlow, Effects, Forwards, Likeness, Loop, MemoryEffect
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.storage import quantization_of


class _TensorFlow(Dialect):
    def make_spec(self, name: str) -> OpSpec:
        spec = make_spec(name)
        if spec.registered:
            attach_verifiers(spec)
        return spec

    def advice_for(self, op: Operation) -> str | None:
        from tfx_opt.dialects.tf.analysis.obstacles import DEFINE_IT, is_definable

        return DEFINE_IT if is_definable(op) else None

    def constant_op(self, value: Attribute, type: Type) -> str | None:
        """A constant may have a less exact type than its value."""
        return self.constant if isinstance(value, ElementsAttr) and not quantization_of(type) else None

    def infer_types(self, op: Operation) -> list[Type]:
        from tfx_opt.dialects.tf.shapes import infer_types  # Most runs infer nothing.

        return infer_types(op)

    def inherited_from(self, op: Operation) -> dict[str, Attribute]:
        return device_and_markers(op)

    def tolerates(self, type: Type, in_place_of: Type) -> bool:
        return are_cast_compatible(drop_ref(type), in_place_of)

    def can_cast(self, source: Type, target: Type) -> bool:
        return isinstance(source, TensorType) and isinstance(target, TensorType)

    def cast(self, build: Builder, value: Value, type: Type) -> Value:
        from tfx_opt.dialects.tf.transforms.casts import cast_to

        return cast_to(build, value, type)

    def effects_through_operands(self, op: Operation) -> Sequence[MemoryEffect] | None:
        """Even an assignment to a TF1 reference is stateless in TensorFlow's registry."""
        if not reads_reference(op):
            return ()
        return None if may_change_referent(op) else [READS_REFERENCE]

    def only_looks_up(self, op: Operation) -> bool:
        from tfx_opt.dialects.tf.ops.variables import HANDLE, variable_name

        return op.name == HANDLE and variable_name(op) is not None

    def is_stateless(self, op: Operation) -> bool | None:
        flag = op.attributes.get("is_stateless")
        return flag is TRUE if flag is TRUE or flag is FALSE else None

    rewrite_veto = staticmethod(rewrite_veto)

    def is_true(self, condition: Any) -> bool:
        """A scalar is true unless it is zero or the empty string; any other tensor, unless it is empty."""
        return bool(condition.size if condition.ndim else condition.item())

    def can_inline_call(self, call: Operation, callee: Operation) -> bool:
        if callee.get_flag("tf._noinline") and f"tf.{MUST_COMPILE}" not in callee.attributes:
            return False
        if not (must_compile(call) or must_compile(callee)) or any(map(_is_compiled_whole, call.ancestors())):
            return True
        return take_hazard(call, "this call loses its jit_compile mark if it is inlined")

    def can_move(self, op: Operation, *, copy: bool) -> bool:
        from tfx_opt.analysis.effects import can_duplicate

        return not copy or can_duplicate(op)

    def can_host(self, op: Operation) -> bool:
        return op.interface(ControlFlow) is not None

    def hand_down(self, call: Operation, inlined: Sequence[Operation]) -> None:
        """A partitioned call's device fills in what those of the ops leave open."""
        device = call.get_str("device")
        if device is None or call.name == "tf.LegacyCall":
            return
        for op in inlined:
            merged = _merge_devices(op.get_str("device") or "", device) if op.spec.owner is self else None
            if merged is not None:
                op.set_attr("device", merged)


def _is_compiled_whole(op: Operation) -> bool:
    return op.name == "tf_device.cluster" or must_compile(op)


@cache
def _merge_devices(own: str, callers: str) -> str | None:
    from tfx_opt.dialects.tf.ops.device_names import parse_device

    specific, general = parse_device(own), parse_device(callers)
    if specific is None or general is None:
        return None
    if not own:
        return callers
    return str(general._replace(**{key: part for key, part in specific._asdict().items() if part is not None}))


TF = _TensorFlow("tf", constant="tf.Const", inlinable=True, closed=False)

TF.implement("LegacyCall PartitionedCall StatefulPartitionedCall", Call("f"))
TF.implement("TPUPartitionedCall", Call("f", arguments=slice(-1), inlinable=False))
TF.implement("If", Branch("then_branch", "else_branch"))
TF.implement("Case", Branch("branches", by_index=True))
TF.implement("While", Loop(condition="cond", body="body"))
TF.implement("IfRegion", Branch())
TF.implement("CaseRegion", Branch(by_index=True, passes_constants=False))  # As in TensorFlow, for no reason.
TF.implement("WhileRegion", Loop(condition=0, body=1))

# These run their function on a batch, a host or a compiler of its own.
TF.implement("BatchFunction", Call("f", opaque=True))
TF.implement("RemoteCall", Call("f", arguments=slice(1, None), opaque=True))
TF.implement("XlaLaunch", Call("function", opaque=True))

# TensorFlow's dialect does not model these, so nothing checks them against their functions.
TF.implement("StatelessIf XlaIf", Branch("then_branch", "else_branch", opaque=True))
TF.implement("StatelessCase", Branch("branches", by_index=True, opaque=True))
TF.implement("StatelessWhile XlaWhile", Loop(condition="cond", body="body", opaque=True))

TF.implement("Identity IdentityN", Forwards())
TF.implement("Cast", Forwards(Likeness.SAME_RESOURCE))
# Their gradient, or their buffer, is not that of their operand.
TF.implement("StopGradient PreventGradient Snapshot", Forwards(opaque=True))

for _name, _compute in computed_effects.BY_OP.items():
    TF.implement(_name, Effects(_compute))
