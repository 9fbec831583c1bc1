from __future__ import annotations

import re
from typing import Literal

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import DEVICES, devices_of, parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.transforms.data_formats import (
    IMAGES,
    OTHER_FORMAT,
    can_switch_format,
    switch_between_transposes,
)
from tfx_opt.ir import F32, Builder, DictAttr, Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.types import F16
from tfx_opt.pipeline import function_pass

_NOT_ASSIGNED = ("tf.AvgPool", "tf.DepthwiseConv2dNative", "tf.FusedBatchNorm")
_FIRST_WITH_TENSOR_CORES = 7
_COMPUTE_CAPABILITY = re.compile(r"#tf_type\.gpu_device_metadata<.*\bcc_major\s*=\s*(\d{1,9})")


@function_pass("tf-layout-assignment")
def assign_layouts(function: Func, *, force_data_format: Literal["", "NHWC", "NCHW"] = "") -> None:
    """Give convolutions, batch norms, max pools and bias additions the data format that is fastest on a GPU.

    Transposes around each changed op keep the function's results. The GPUs are those of the module's `tf.devices`;
    with none, nothing changes. `force-data-format` gives every such op that format, whatever the devices.
    """
    module = function.enclosing("builtin.module")
    has_gpu = module is not None and any(device.type == "GPU" for device in devices_of(module))
    if not force_data_format and not has_gpu:
        return
    tensor_cores = module is not None and _has_tensor_cores(module)
    for op in function.walk():
        if op.name in IMAGES and op.name not in _NOT_ASSIGNED and can_switch_format(op):
            target = force_data_format or _fastest_format(op, tensor_cores)
            if target and target != op.get_str("data_format"):
                _change_format(op, target)


def _has_tensor_cores(module: Operation) -> bool:
    devices = module.attributes.get(DEVICES)
    entries = devices.entries if isinstance(devices, DictAttr) else ()
    matches = [_COMPUTE_CAPABILITY.match(str(metadata)) for _, metadata in entries]
    return any(int(match[1]) >= _FIRST_WITH_TENSOR_CORES for match in matches if match)


def _fastest_format(op: Operation, tensor_cores: bool) -> str | None:
    """What cuDNN prefers, or None if the op may as well stay as it is."""
    device = parse_device(op.get_str(DEVICE) or "")
    if device is not None and device.type not in (None, "GPU"):
        return None
    if op.name == "tf.BiasAdd":
        return "NHWC"
    if op.name == "tf.MaxPool":
        return "NCHW"
    if op.name in ("tf.FusedBatchNormV2", "tf.FusedBatchNormV3") and not op.get_flag("is_training"):
        return None
    element = op.operands[IMAGES[op.name].operands[0]].type.element
    if element is F16 and tensor_cores:
        return "NHWC"
    if op.name != "tf.Conv2D":
        return "NCHW"
    filter_shape = op.operands[1].type.shape
    if element not in (F16, F32) or filter_shape is None:
        return None
    steps = [*(op.get_ints("strides") or ()), *(op.get_ints("dilations") or ())]
    is_matrix_product = {*filter_shape[:2], *steps} == {1}
    return "NHWC" if is_matrix_product else "NCHW"


def _change_format(op: Operation, target: str) -> None:
    if (index := _sizes_to_permute(op)) is not None:
        build, source = Builder.before(op), OTHER_FORMAT[target]
        sizes = build("tf.DataFormatVecPermute", op.operands[index], src_format=source, dst_format=target)
        op.set_operand(index, sizes)
    switch_between_transposes(op)


def _sizes_to_permute(op: Operation) -> int | None:
    """The operand that gives the shape of a gradient. A filter's shape is the same in both formats."""
    if op.name == "tf.Conv2DBackpropFilter":
        return 1 if take_hazard(op, "the filter's sizes are permuted like an image's, which makes them wrong") else None
    return 0 if op.name == "tf.Conv2DBackpropInput" else None
