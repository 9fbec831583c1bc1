from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import devices_of
from tfx_opt.dialects.tf.ops.markers import PER_REPLICA_ENQUEUES, REPLICA_ID
from tfx_opt.pipeline import function_pass

_ORDINAL, _UNSET = "device_ordinal", -1


@function_pass("tf-replica-id-to-device-ordinal")
def set_device_ordinals(function: Func) -> None:
    """Give each embedding enqueue whose `device_ordinal` is -1 the TPU of its replica.

    `tf-replicate-to-island` numbers the replicas. A function's only enqueue feeds TPU 0.
    """
    module = function.enclosing("builtin.module")
    tpu_count = sum(device.type == "TPU" for device in devices_of(module)) if module else 0
    if not tpu_count:
        return
    enqueues = [op for op in function.walk() if op.name in PER_REPLICA_ENQUEUES]
    enqueues = [op for op in enqueues if REPLICA_ID in op.attributes and _ORDINAL in op.attributes]
    for op in enqueues:
        if op.get_int(_ORDINAL) == _UNSET:
            replica = 0 if len(enqueues) == 1 else op.get_int(REPLICA_ID) or 0
            op.set_attr(_ORDINAL, replica % tpu_count)
