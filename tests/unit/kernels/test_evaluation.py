"""The interface of the kernels: loading, conversions, limits and errors."""

import subprocess
import sys

import numpy as np
import pytest
from kernel_cases.case import BF16, F32, I32, SAMPLE, Case, Inputs, run_case
from kernel_cases.recording import result_types
from kernel_cases.straight_line import constant, run_ops

from tfx_opt import ir
from tfx_opt.dialects.tf.ops.tf_type import TensorProtoAttr, TFType
from tfx_opt.kernels import KERNELS, KernelError
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.constants import to_array, to_constant

HUGE = "1000000x1000000xf32"


def test_every_kernel_has_a_signature_that_can_be_bound():
    assert all(len(KERNELS.get(name).signature()) == 2 for name in KERNELS.names())


def test_nothing_is_loaded_before_it_is_needed():
    program = """if True:
        import sys
        from tfx_opt.kernels import has_kernel
        assert has_kernel("tf.AddV2") and not has_kernel("tf.While") and "numpy" not in sys.modules
        from tfx_opt.kernels.evaluation import kernel_for
        kernel_for("tf.AddV2")
        print(*[name for name in sys.modules if "tf.kernels." in name or name == "ml_dtypes"])
    """
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert loaded.stdout.split() == ["tfx_opt.dialects.tf.kernels.arithmetic"]


@pytest.mark.parametrize("dtype", SAMPLE, ids=str)
@pytest.mark.parametrize("shape", [(), (0, 2), (2, 3)], ids=str)
def test_an_array_survives_being_a_constant(dtype, shape):
    array = Inputs()(dtype, *shape).T
    back = to_array(to_constant(array))
    assert (back.dtype, back.shape, back.tolist()) == (array.dtype, array.shape, array.tolist())


def test_constants_print_their_values():
    assert str(to_constant(np.array([1.5, -2], BF16))) == "dense<[1.500000e+00, -2.000000e+00]> : tensor<2xbf16>"
    assert str(to_constant(np.broadcast_to(np.array([1, 2], I32), (2, 2)))).startswith("dense<[[1, 2], [1, 2]]>")
    assert str(to_constant(np.array(1, np.int8), ir.IntegerType(8, "si"))) == "dense<1> : tensor<si8>"


def test_a_quantized_constant_is_a_tensor_proto():
    attribute = to_constant(np.array([-9, 20], np.int8), TFType("qint8"))
    assert attribute.data == rb'tftensor$dtype: DT_QINT8 tensor_shape { dim { size: 2 } } tensor_content: "\367\024"'
    assert to_array(attribute).tolist() == [-9, 20]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("int_val: -1 int_val: 5", [-1, 5, 5]), ("", [0, 0, 0]), ('tensor_content: "ab"', None), ("nonsense", None)],
)
def test_a_tensor_proto_is_read_or_refused(body, expected):
    text = f"tftensor$dtype: DT_QINT8 tensor_shape {{ dim {{ size: 3 }} }} {body}"
    attribute = TensorProtoAttr(ir.TensorType((3,), TFType("qint8")), text.encode())
    if expected is None:
        with pytest.raises(KernelError, match="tensor_proto"):
            to_array(attribute)
    else:
        assert to_array(attribute).tolist() == expected


def test_a_sparse_constant_is_filled_with_zeros():
    text = '%0 = "tf.Const"() {value = sparse<[[0, 1]], [5]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>'
    assert run_ops(text)[0].tolist() == [[0, 5], [0, 0]]


def test_an_elided_constant_has_no_value():
    with pytest.raises(KernelError, match="elided"):
        to_array(ir.DenseResourceAttr(ir.TensorType((2,), ir.F32), "__elided__"))


def test_a_splat_is_never_expanded():
    (result,) = run_ops(
        constant("x", "3.0", HUGE)
        + constant("shape", "[2, -1]", "2xi64")
        + f"""
        %0 = "tf.Mul"(%x, %x) : (tensor<{HUGE}>, tensor<{HUGE}>) -> tensor<{HUGE}>
        %1 = "tf.Reshape"(%0, %shape) : (tensor<{HUGE}>, tensor<2xi64>) -> tensor<*xf32>
        %2 = "tf.Cast"(%1) : (tensor<*xf32>) -> tensor<*xi8>""",
        RunState(max_elements=10),
    )
    assert str(to_constant(result)) == "dense<9> : tensor<2x500000000000xi8>"


@pytest.mark.parametrize(
    "case",
    [
        Case("Range", 0, 2**31 - 1, 1),
        Case("Tile", [1, 2], [2**30]),
        Case("Pad", [[1]], [[0, 2**20], [2**20, 0]]),
        Case("OneHot", [0, 1], 2**30, 1, 0),
        Case("AddV2", np.arange(2**15, dtype=I32), np.arange(2**15, dtype=I32)[:, None]),
        Case("MatMul", np.zeros((2**20, 0), I32), np.zeros((0, 2**20), I32)),
        Case("Sum", np.zeros((0, 2**40), I32), 0),
        Case("UnsortedSegmentSum", [1], [0], 2**30),
        Case("StatelessRandomUniformFullInt", [2**20, 2**20], [1, 2]),
    ],
    ids=lambda case: case.op,
)
def test_an_absurd_result_is_refused(case):
    with pytest.raises(KernelError, match="the limit is"):
        run_case(case, lambda _: result_types(["int32"]))


@pytest.mark.parametrize(
    ("case", "result", "message"),
    [
        (Case("Mystery", 1), "int32", "has no kernel"),
        (Case("AddV2", 1), "int32", "cannot run with 1 operands"),
        (Case("AddV2", 1, np.float32(1)), "int32", "needs one element type"),
        (Case("AddV2", [1, 2], [1, 2, 3]), "int32", r"cannot broadcast \(tensor<2xi32>, tensor<3xi32>\)"),
        (Case("AddV2", 1, 1), "float32", "computes 'tensor<i32>' for a result of type"),
        (Case("FloorDiv", 1, 0), "int32", "divides an integer by zero"),
        (Case("Exp", 1), "int32", "does not take elements of type 'i32'"),
        (Case("Gather", [1, 2], -1), "int32", r"has index -1, which is not in \[0, 2\)"),
        (Case("Einsum", [1]), "int32", "requires attribute 'equation'"),
        (Case("Einsum", [1], equation=3), "int32", r"cannot run on \(tensor<1xi32>\)"),
        (Case("ReadVariableOp", 1), "int32", "needs a variable"),
        (Case("Transpose", np.ones((2, 2), F32), [0, 0]), "float32", "repeated axis"),
    ],
)
def test_errors_say_what_is_wrong(case, result, message):
    with pytest.raises(KernelError, match=message):
        run_case(case, lambda _: result_types([result]))


def test_a_result_must_have_its_declared_shape():
    with pytest.raises(KernelError, match="computes 'tensor<2xi32>' for a result of type 'tensor<3xi32>'"):
        run_case(Case("Neg", [1, 2]), lambda _: [ir.TensorType((3,), ir.I32)])
