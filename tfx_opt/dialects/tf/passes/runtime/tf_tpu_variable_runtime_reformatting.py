from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.aliases import overlap
from tfx_opt.dialects.tf.analysis.tpu.programs import compile_of, launch_of
from tfx_opt.dialects.tf.analysis.tpu.variable_uses import VariableUses
from tfx_opt.dialects.tf.ops.compile_metadata import read_metadata, write_metadata
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.markers import DEVICE, MIRRORED_VARIABLES
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_type import STRING, ResourceType
from tfx_opt.dialects.tf.ops.tpu_ops import EXECUTE_AND_UPDATE
from tfx_opt.dialects.tf.ops.variables import HANDLE, value_type_of
from tfx_opt.dialects.tf.transforms.replicates import add_replicated_inputs, build_replicate, replica_devices
from tfx_opt.dialects.tf.transforms.wrapping import wrap_in_launch
from tfx_opt.ir import BlockArgument, Builder, DenseStringsAttr, FloatType, IntegerType, Operation, TensorType, Value
from tfx_opt.pipeline import module_pass

_STATE = TensorType((), ResourceType((TensorType((2,), STRING),)))
_USUAL_FORMAT = DenseStringsAttr(TensorType((3,), STRING), (b"",))

Variables = Mapping[int, Sequence[Value]]
"""By operand of the program: the handles outside the loop, one for each replica or one that is packed."""


@module_pass("tf-tpu-variable-runtime-reformatting")
def reformat_variables(module: Module) -> None:
    """Keep the mirrored variables of a training loop in the format that its TPU program prefers, until the loop ends.

    XLA may then shard a variable's updates among the replicas. A `tf.TPUReshardVariables` in front of the program
    changes the format when it has to, and one behind the `tf.WhileRegion` restores it. The loop must have one
    `tf_device.replicate` with one `tf.TPUExecuteAndUpdateVariables`. A variable is left out if anything else in
    the loop uses it, or if its elements have 64 bits.
    """
    if not any(module.walk(EXECUTE_AND_UPDATE)):
        return
    uses, numbers = VariableUses(module), count()
    taken = {handle.get_str("shared_name") for handle in module.walk(HANDLE)}
    for loop in module.walk("tf.WhileRegion", post_order=True):
        replicates = [op for op in loop.regions[1].walk() if isinstance(op, Replicate)]
        executes = list(loop.walk(EXECUTE_AND_UPDATE))
        if len(replicates) != 1 or len(executes) != 1 or not replicates[0].contains(executes[0]):
            continue
        (replicate,), (execute,) = replicates, executes
        launch, compile = launch_of(execute), compile_of(execute.operands[-1])
        if launch is None or compile is None or launch.get_str(DEVICE) not in replica_devices(replicate):
            continue
        if variables := _formattable(loop, replicate, execute, uses):
            program = _allow_sharding(compile, execute, variables)
            names = (f"VariablesFormatState{program}_{number}" for number in numbers)
            _reformat(loop, replicate, launch, variables, (name for name in names if name not in taken))


def _formattable(loop: Operation, replicate: Replicate, execute: Operation, uses: VariableUses) -> Variables:
    mirrored = set(replicate.get_ints(MIRRORED_VARIABLES) or ())
    used_elsewhere = uses.reached_by(loop, but=execute)
    variables = {}
    for index in execute.get_ints("device_var_reads_indices") or ():
        argument = _unshared_source(execute.operands[index]) if index < len(execute.operands) else None
        if not isinstance(argument, BlockArgument) or argument.block is not replicate.body or argument.use_count != 1:
            continue
        held = value_type_of(argument)
        is_narrow = held is not None and isinstance(held.element, IntegerType | FloatType) and held.element.width < 64
        outer = [_unshared_source(handle) for handle in replicate.operands_for(argument)]
        is_captured = not any(region.defines(handle) for handle in outer for region in loop.regions)
        is_private = not overlap(uses.variables_of(argument), used_elsewhere)
        if argument.index in mirrored and is_narrow and is_captured and is_private:
            variables[index] = outer
    return variables


def _unshared_source(handle: Value) -> Value:
    while handle.use_count == 1 and (identity := handle.defined_by("tf.Identity")):
        handle = identity.operands[0]
    return handle


def _allow_sharding(compile: Operation, execute: Operation, variables: Variables) -> int:
    """Tell the compiler, and return the fingerprint of its program."""
    metadata = read_metadata(compile)
    if len(metadata.args) != len(execute.operands) - 1:
        raise compile.error(
            f"describes {len(metadata.args)} arguments, but its program is given {len(execute.operands) - 1}"
        )
    reads, updates = execute.get_ints("device_var_reads_indices"), execute.get_ints("device_var_updates_indices")
    for index, output in zip(reads or (), updates or ()):
        if index in variables:
            metadata.args[index].enable_xla_sharding = "ALLOWED"
            metadata.args[index].retval_index_for_sharding = output
    write_metadata(compile, metadata)
    return int(metadata.mlir_fingerprint)


def _reformat(
    loop: Operation, replicate: Replicate, launch: Operation, variables: Variables, names: Iterator[str]
) -> None:
    """A variable on each TPU remembers which format the others are in."""
    execute, alias, devices = launch.body.ops[0], launch.get_str(DEVICE) or "", replica_devices(replicate)
    build = Builder.before(loop)
    states = [build(HANDLE, type=_STATE, container="", shared_name=next(names), device=tpu) for tpu in devices[alias]]
    first_packed, mirrored = replicate.replicated_count, replicate.get_ints(MIRRORED_VARIABLES) or ()
    (state,) = add_replicated_inputs(replicate, [(states, _STATE)])
    replicate.set_attr(MIRRORED_VARIABLES, [index + 1 if index >= first_packed else index for index in mirrored])
    handles = [execute.operands[index] for index in variables]
    _reshard(Builder.before(launch), handles, execute.operands[-1], state, alias)

    build = Builder.after(loop)
    key = build_constant(build, _USUAL_FORMAT)
    apart = [index for index, outer in variables.items() if len(outer) > 1]
    packed = [index for index, outer in variables.items() if len(outer) == 1]
    replicated = [*[(variables[index], execute.operands[index].type) for index in apart], (states, _STATE)]
    restore = build_replicate(build, replicate.n, replicated, [variables[index][0] for index in packed], devices)
    arguments = list(restore.body.arguments)
    last_state = arguments.pop(len(apart))
    by_index = dict(zip([*apart, *packed], arguments))
    _reshard(Builder.before(restore.body.terminator), [by_index[index] for index in variables], key, last_state, alias)


def _reshard(build: Builder, handles: Sequence[Value], key: Value, state: Value, device: str) -> None:
    wrap_in_launch(build, [build.op("tf.TPUReshardVariables", [*handles, key, state])], device)
