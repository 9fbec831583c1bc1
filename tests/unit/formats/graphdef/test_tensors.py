import random

import pytest

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.data_types import ELEMENTS_BY_NAME
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.formats.graphdef.dtypes import dtype_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.tensors import export_tensor, import_tensor
from tfx_opt.ir import F32, I1, DenseElementsAttr, DenseStringsAttr, FloatType, IntegerType, TensorType
from tfx_opt.ir.elements import is_numeric


def tensor(dtype, shape, values=""):
    dimensions = "".join(f"dim {{ size: {size} }}" for size in shape)
    return protos.parse_text("TensorProto", f"dtype: {dtype} tensor_shape {{ {dimensions} }} {values}")


def exported(value):
    proto = protos.new("TensorProto")
    export_tensor(value, proto)
    return protos.parse_text("TensorProto", protos.to_text(proto))


def test_data_types_have_the_numbers_of_the_enum():
    enum = protos.message_class("TensorProto").DESCRIPTOR.fields_by_name["dtype"].enum_type
    assert {name: dtype_of(type) for name, type in ELEMENTS_BY_NAME.items()}.items() <= {
        value.name: value.number for value in enum.values
    }.items()


@pytest.mark.parametrize(
    ("dtype", "shape", "values", "expected"),
    [
        ("DT_INT8", [4], "int_val: [-1, 2]", "dense<[-1, 2, 2, 2]>"),
        ("DT_INT64", [1], "int64_val: [7, 8]", "dense<7>"),
        ("DT_DOUBLE", [1 << 40], "", "dense<0.000000e+00>"),
        ("DT_FLOAT", [0, 3], "float_val: 1", "dense<>"),
        ("DT_HALF", [2], "half_val: [15360, 49152]", "dense<[1.000000e+00, -2.000000e+00]>"),
        ("DT_COMPLEX64", [2], "scomplex_val: [1, 2]", "dense<(1.000000e+00,2.000000e+00)>"),
        ("DT_BOOL", [3], r'tensor_content: "\007\000\001"', "dense<[true, false, true]>"),
        ("DT_UINT16", [2], r'tensor_content: "\377\377\001\000"', "dense<[65535, 1]>"),
        ("DT_STRING", [3], r'tensor_content: "\001\000\002abc"', 'dense<["a", "", "bc"]>'),
        ("DT_STRING", [3], 'string_val: ["a", "b"]', 'dense<["a", "b", "b"]>'),
    ],
)
def test_encodings(dtype, shape, values, expected):
    assert str(import_tensor(tensor(dtype, shape, values))).rpartition(" : ")[0] == expected


@pytest.mark.parametrize(
    ("dtype", "shape", "values", "reason"),
    [
        ("DT_FLOAT", [2], 'tensor_content: "12345"', "has 5 bytes, but tensor<2xf32> takes 8"),
        ("DT_FLOAT", [-1], "", "cannot have the type"),
        ("DT_FLOAT", [1 << 40], "float_val: [1, 2]", "larger than a GraphDef can hold"),
        ("DT_STRING", [2], r'tensor_content: "\005\001ab"', "do not hold 2 strings"),
        ("DT_INVALID", [], "", "DT_INVALID"),
    ],
)
def test_values_that_do_not_fit(dtype, shape, values, reason):
    with pytest.raises(GraphError, match=reason):
        import_tensor(tensor(dtype, shape, values))


def test_quantized_values_stay_a_tensor_proto():
    value = import_tensor(tensor("DT_QINT16", [2], "int_val: -2"))
    assert exported(value) == tensor("DT_QINT16", [2], r'tensor_content: "\376\377\376\377"')


def test_negative_zero_is_not_left_out_like_zero():
    assert protos.to_text(exported(DenseElementsAttr.of(TensorType((3,), F32), [-0.0]))).endswith("float_val: -0\n")


def test_constants_survive_export():
    rng = random.Random(0)
    for element in [type for type in ELEMENTS_BY_NAME.values() if is_numeric(type)]:
        if isinstance(element, IntegerType | FloatType) and 1 < element.width < 8:
            continue  # These come back as a tensor_proto.
        for shape, count in [((), 1), ((5, 5), 1), ((3,), 3), ((9, 9), 81), ((0,), 0)]:
            numbers = [rng.randrange(2) if element is I1 else rng.uniform(-99, 99) for _ in range(count)]
            value = DenseElementsAttr.of(TensorType(shape, element), numbers)
            assert import_tensor(exported(value)) is value
    strings = DenseStringsAttr(TensorType((2,), STRING), (bytes(range(256)), b""))
    assert import_tensor(exported(strings)) is strings
