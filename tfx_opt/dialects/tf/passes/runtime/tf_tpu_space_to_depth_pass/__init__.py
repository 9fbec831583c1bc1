from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_space_to_depth_pass.blocking import block_convolutions, blocked_type
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_space_to_depth_pass.windows import find_windows
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC, function_of
from tfx_opt.ir import BlockArgument, Builder, Operation, SymbolTables, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass

_MOST_IMAGES = _MOST_CHANNELS = 8
"""With more of either, the TPU's lanes are well used already."""


@module_pass("tf-tpu-space-to-depth-pass")
def move_space_to_depth(module: Module) -> None:
    """Let the host fold blocks of pixels into channels, so that a cluster's first convolution needs no stride.

    A TPU pads three channels to many, and wastes less on twelve. This is done for an argument with at most 8
    images and 8 channels, if only `NHWC` convolutions with one stride use it, through casts and padding. The
    filter is rearranged to match inside the cluster, and its gradient is rearranged back.
    """
    symbols, graph = SymbolTables(), CallGraph(module)
    for call in module.walk(CLUSTER_FUNC):
        function = function_of(call, symbols)
        if function.is_public or graph.use_count(function) != 1:
            continue
        for argument in function.arguments:
            if not _is_small_batch(argument) or call.operands[argument.index].type is not argument.type:
                continue
            if not (windows := find_windows(argument)):
                continue
            grown = [window.op for window in windows if window.grows_filter]
            if not grown or take_hazard(grown[0], "a filter gains zeros, which spread an infinite pixel as NaN"):
                _block_on_host(call, argument.index, windows[0].stride)
                block_convolutions(argument, windows)
                function.update_type()


def _is_small_batch(images: Value) -> bool:
    shape = images.type.shape
    if shape is None or len(shape) != 4 or not images.type.has_static_shape:
        return False
    return shape[0] <= _MOST_IMAGES and shape[3] <= _MOST_CHANNELS


def _block_on_host(call: Operation, index: int, size: int) -> None:
    """As early as can be, which is outside a replicate if nothing else in there needs the images."""
    images = call.operands[index]
    replicate = images.block.parent if images.block else None
    if isinstance(images, BlockArgument) and isinstance(replicate, Replicate) and images.use_count == 1:
        inputs = replicate.operands_for(images)
        if all(own.type is images.type for own in inputs):
            for replica, own in enumerate(inputs):
                replicate.set_operand(replicate.operand_index(images, replica), _blocked(own, size, call))
            images.set_type(blocked_type(images.type, size))
            return
    call.set_operand(index, _blocked(images, size, call))


def _blocked(images: Value, size: int, call: Operation) -> Value:
    assert images.block is not None
    build = Builder(images.block, images.op.next if images.op else images.block.first, call.location)
    return build("tf.SpaceToDepth", images, type=blocked_type(images.type, size), block_size=size, data_format="NHWC")
