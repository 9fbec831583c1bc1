"""What one op does to state, judged from that op alone.

No op of TensorFlow's dialects takes its effects from its regions or callees, so a launch, an island
or a `tf.IfRegion` has unknown effects here. `side_effects` looks inside them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from tfx_opt.dialects.tf.analysis.references import may_change_referent, reads_reference
from tfx_opt.dialects.tf.ops.table import DECLARES_EFFECTS, STATELESS
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.ir import FALSE, TRUE, Attribute, Operation, Value
from tfx_opt.ir.hazards import is_safe
from tfx_opt.ir.spec import PURE, SYMBOL, TERMINATOR, OpSpec

Access = Literal["Read", "Write", "Allocate", "Free"]

CHECK_NUMERICS = "tf.CheckNumerics"
MUST_EXECUTE = "MustExecute"
"""The resource that an op writes to say that it has to run, though it orders nothing."""
PURE_CALLS = frozenset({"tf.LegacyCall", "tf.PartitionedCall"})
"""TensorFlow takes these for pure, whatever they call."""
REFERENCE = "Reference"
"""The resource that stands for all TF1 reference variables."""


class MemoryEffect(NamedTuple):
    """An access to a kind of state, through the operand or result `value`, or else by the op as a whole."""

    access: Access
    resource: str
    value: Value | None = None


READS_REFERENCE = MemoryEffect("Read", REFERENCE)


def memory_effects(op: Operation) -> Sequence[MemoryEffect] | None:
    """All the op's effects, or None if it may do anything."""
    spec = op.spec
    if _is_distrusted_call(op):
        return None
    if _never_has_effects(spec):
        return _through_references(op) if reads_reference(op) else ()
    if compute := _COMPUTED.get(op.name):
        return compute(op)
    if not _lists_effects(spec):
        return None
    effects = [MemoryEffect(*effect) for effect in spec.effects]
    for ports, groups in ((spec.operands, op.operand_groups), (spec.results, op.result_groups)):
        if any(port.effects for port in ports):
            for port, values in zip(ports, groups()):
                effects += [MemoryEffect(*effect, value) for effect in port.effects for value in values]
    return effects


def is_effect_free(op: Operation) -> bool:
    """Whether the op neither reads nor changes state. This is MLIR's test, which ignores `is_stateless`."""
    if _is_distrusted_call(op):
        return False
    return _has_no_effects_of_its_own(op) and not reads_reference(op)


def only_reads(op: Operation) -> bool:
    """Whether the op is known to change no state. Ops that are free of effects count."""
    effects = memory_effects(op)
    return effects is not None and all(effect.access == "Read" for effect in effects)


def may_write(op: Operation) -> bool:
    """Whether a read before the op may differ from the same read after it."""
    effects = memory_effects(op)
    return effects is None or any(effect.access == "Write" for effect in effects)


def is_dead_if_unused(op: Operation) -> bool:
    """Whether the op only reads, or allocates its own results. An unregistered op might be a terminator, so stays."""
    spec = op.spec
    if not spec.registered or TERMINATOR in spec.traits or SYMBOL in spec.traits:
        return False
    effects = memory_effects(op)
    if not effects:
        return effects is not None
    allocated = [value for access, _, value in effects if access == "Allocate" and value and value.op is op]
    return all(effect.access == "Read" or effect.value in allocated for effect in effects)


def is_trivially_dead(op: Operation) -> bool:
    return not op.is_used and is_dead_if_unused(op)


def is_speculatable(op: Operation) -> bool:
    """Whether the op may run where it would not have, such as ahead of a loop with no iterations."""
    return PURE in op.spec.traits and not _is_distrusted_call(op) and not reads_reference(op)


def may_have_side_effects(op: Operation) -> bool:
    """TensorFlow's own test, in which `is_stateless` decides for an op that is not already free of effects."""
    if is_effect_free(op):
        return False
    stateless = op.attributes.get("is_stateless")
    if stateless is TRUE or stateless is FALSE:
        return stateless is FALSE
    return TERMINATOR not in op.spec.traits


def can_duplicate(op: Operation) -> bool:
    """Whether two copies of the op, as inlining makes, behave as one does. A random op's would not."""
    if "CannotDuplicate" in op.spec.traits:
        return False
    if _has_no_effects_of_its_own(op):
        return True
    stateless = op.attributes.get("is_stateless")
    return stateless is TRUE or (stateless is not FALSE and op.spec.registered)


def _is_distrusted_call(op: Operation) -> bool:
    """With hazards off, a call is only as pure as its callee."""
    if op.name not in PURE_CALLS or not is_safe():
        return False
    from tfx_opt.analysis.callee_effects import hidden_effect  # That module judges the callee's ops by this one.

    return hidden_effect(op) is not None


def _has_no_effects_of_its_own(op: Operation) -> bool:
    return _never_has_effects(op.spec) or (op.name in _COMPUTED and not _COMPUTED[op.name](op))


def _through_references(op: Operation) -> list[MemoryEffect] | None:
    """Even an assignment is stateless in TensorFlow's registry, so the op's inputs have to tell."""
    return None if may_change_referent(op) else [READS_REFERENCE]


@cache
def _lists_effects(spec: OpSpec) -> bool:
    ports = [*spec.operands, *spec.results]
    return DECLARES_EFFECTS in spec.traits or bool(spec.effects) or any(port.effects for port in ports)


@cache
def _never_has_effects(spec: OpSpec) -> bool:
    # The registry speaks only for the ops that the dialect does not model.
    return PURE in spec.traits if spec.registered else STATELESS in spec.traits


def _variables(values: Iterable[Value], *accesses: Access) -> list[MemoryEffect]:
    return [
        MemoryEffect(access, "Variable", value) for value in values if is_resource(value.type) for access in accesses
    ]


def _runs_program(resource: str) -> Callable[[Operation], list[MemoryEffect]]:
    """The program is opaque, so it may read and write each variable that it is given."""
    return lambda op: [MemoryEffect("Write", resource), *_variables(op.operands, "Read", "Write")]


def _executes_and_updates(op: Operation) -> list[MemoryEffect]:
    variables = [value for value in op.operands if is_resource(value.type)]
    outputs = op.get_ints("device_var_updates_indices") or []
    updated = [value for index, value in enumerate(variables) if index >= len(outputs) or outputs[index] >= 0]
    return [MemoryEffect("Write", "TPUExecute"), *_variables(variables, "Read"), *_variables(updated, "Write")]


def _calls_module(op: Operation) -> list[MemoryEffect]:
    """A module reaches the outside only by calling back to the host."""
    calls_host = op.get_list("function_list", Attribute)
    return [MemoryEffect("Write", resource) for resource in ("Send", "Recv", "XlaHostCompute") if calls_host]


_COMPUTED: dict[str, Callable[[Operation], list[MemoryEffect]]] = {
    "tf.TPUExecute": _runs_program("TPUExecute"),
    "tf.TPUExecuteAndUpdateVariables": _executes_and_updates,
    "tf.WriteTrainingPredictions": _runs_program("WriteTrainingPredictions"),
    "tf.XlaCallModule": _calls_module,
    "tf.XlaLaunch": _runs_program("XlaLaunch"),
    "tf._XlaRun": _runs_program("_XlaRun"),
}
