from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.aliases import ResourceAliases
from tfx_opt.dialects.tf.analysis.tpu.programs import is_available, launch_of
from tfx_opt.dialects.tf.analysis.tpu.variable_uses import device_of_handle
from tfx_opt.dialects.tf.ops.compile_metadata import arguments_of_core, read_metadata, write_metadata
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILE, EXECUTE
from tfx_opt.dialects.tf.transforms.replicates import replica_devices
from tfx_opt.ir import DYNAMIC, I64, BlockArgument, Builder, Operation, TensorType, Value
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-dynamic-layout-pass")
def use_dynamic_layouts(module: Module) -> None:
    """Let XLA choose the layout of the inputs that a TPU program gets from an iterator on a host.

    `tf.TPUGetLayoutOp` asks the compiled program, and `tf.TPUCopyWithLayout` sends the input in that layout,
    which saves the TPU a transposition. Each of the program's keys must be used by one `tf.TPUExecute` only.
    """
    aliases = analysis_of(module, ResourceAliases)
    for compile in module.walk(COMPILE):
        if not (launch := launch_of(compile)) or not all(map(_is_executed_once, launch.results[1:])):
            continue
        executes = [key.users[0] for key in launch.results[1:]]
        inputs = [
            (core, index)
            for core, execute in enumerate(executes)
            for index in range(len(execute.operands) - 1)
            if _comes_from_host(execute, index, aliases)
        ]
        if not inputs:
            continue
        metadata = read_metadata(compile)
        described = [arguments_of_core(compile, metadata, core) for core in range(len(executes))]
        for core, index in inputs:
            if index >= len(described[core]):
                raise compile.error(f"has no metadata for operand #{index} of the program on core {core}")
            described[core][index].unrestricted_layout = True
            _copy_with_layout(launch, executes[core], index)
        write_metadata(compile, metadata)


def _is_executed_once(key: Value) -> bool:
    if key.use_count != 1:
        return False
    ((user, index),) = key.uses
    return user.name == EXECUTE and index == len(user.operands) - 1 and launch_of(user) is not None


def _comes_from_host(execute: Operation, index: int, aliases: ResourceAliases) -> bool:
    value, replicate = execute.operands[index], execute.enclosing(Replicate)
    if replicate is None or not replicate.regions[0].defines(value):
        return _is_host_element(value, aliases)
    return (
        isinstance(value, BlockArgument)
        and value.block is replicate.body
        and _device_of(execute) in replica_devices(replicate)
        and is_available(execute.operands[-1], replicate)
        and all(_is_host_element(each, aliases) for each in replicate.operands_for(value))
    )


def _is_host_element(value: Value, aliases: ResourceAliases) -> bool:
    step = value.defined_by("tf.IteratorGetNext")
    if step is None:
        return False
    iterator = aliases.backtrack(step.operands[0])
    device = parse_device(device_of_handle(iterator) or "")
    return not (iterator.op and iterator.op.operands) and device is not None and device.type == "CPU"


def _device_of(execute: Operation) -> str:
    assert execute.parent is not None
    return execute.parent.get_str(DEVICE) or ""


def _copy_with_layout(compilation: Operation, execute: Operation, index: int) -> None:
    value, key, device, launch = execute.operands[index], execute.operands[-1], _device_of(execute), execute.parent
    assert launch is not None
    build = Builder.after(compilation)
    layout = build("tf.TPUGetLayoutOp", key, type=TensorType((DYNAMIC,), I64), index=index, is_output=False)
    replicate = execute.enclosing(Replicate)
    if replicate is None or not isinstance(value, BlockArgument):
        execute.set_operand(index, Builder.before(launch)("tf.TPUCopyWithLayout", value, layout, device=device))
        return
    build, tpus = Builder.before(replicate), replica_devices(replicate)[device]
    for replica, own in enumerate(replicate.operands_for(value)):
        copy = build("tf.TPUCopyWithLayout", own, layout, device=tpus[replica])
        replicate.set_operand(replicate.operand_index(value, replica), copy)
