import pytest

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.device_names import DeviceName, parse_device
from tfx_opt.dialects.tf.ops.tpu_topology import TopologyError, assign_tpus


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("/job:w_1/replica:0/task:12/device:TPU:3", DeviceName("w_1", 0, 12, "TPU", 3)),
        ("/gpu:1/job:a", DeviceName(job="a", type="GPU", id=1)),
        ("/job:*/device:CPU:*", DeviceName(type="CPU")),
        ("", DeviceName()),
        ("/", DeviceName()),
        ("TPU:0", None),
        ("/task:x", None),
        ("/cpu", None),
    ],
)
def test_device_names(text, name):
    assert parse_device(text) == name
    assert name is None or parse_device(str(name)) == name


def device(task, type, id):
    return DeviceName("w", 0, task, type, id)


DEVICES = [device(task, type, id) for task in (1, 0) for type, id in (("TPU", 1), ("TPU", 0), ("TPU_SYSTEM", 0))]


def topology(**changes):
    """Two tasks with one chip each. The second task has the chip at x = 0."""
    fields = {"mesh_shape": [2, 1, 1, 2], "num_tasks": 2, "num_tpu_devices_per_task": 2}
    fields["device_coordinates"] = [1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1]
    return protos.encode(protos.new("tpu.TopologyProto", **fields | changes))


def test_replicas_take_the_tpus_in_order_without_a_topology():
    expected = [[device(task, "TPU", id)] for task in (0, 1) for id in (0, 1)]
    assert assign_tpus(DEVICES, 4, 1, b"", []) == expected


def test_coordinates_choose_the_tpus():
    assignment = [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1]
    assert assign_tpus(DEVICES, 2, 2, topology(), assignment) == [
        [device(1, "TPU", 1), device(1, "TPU", 0)],
        [device(0, "TPU", 0), device(0, "TPU", 1)],
    ]


@pytest.mark.parametrize(
    ("devices", "replicas", "data", "assignment", "problem"),
    [
        (DEVICES[:2], 1, b"", [], "no TPU_SYSTEM"),
        (DEVICES[1:], 1, b"", [], "devices per host to be 2, got 1"),
        (DEVICES, 3, b"", [], "must be equal to 1 or 4"),
        (DEVICES, 1, b"", [0, 0, 0, 0], "must not be set"),
        (DEVICES, 1, topology(mesh_shape=[2, 2]), [0, 0, 0, 0], "must be rank 4"),
        (DEVICES, 1, topology(num_tasks=3), [0, 0, 0, 0], "number of tasks"),
        (DEVICES, 1, topology(), [0, 0, 0], "length"),
        (DEVICES, 1, topology(), [2, 0, 0, 0], "outside of mesh shape"),
        (DEVICES, 2, topology(), [0] * 8, "duplicate"),
        (DEVICES, 1, topology(mesh_shape=[3, 1, 1, 2]), [2, 0, 0, 0], "no TPU device found"),
    ],
)
def test_what_does_not_fit(devices, replicas, data, assignment, problem):
    with pytest.raises(TopologyError, match=problem):
        assign_tpus(devices, replicas, 1, data, assignment)
