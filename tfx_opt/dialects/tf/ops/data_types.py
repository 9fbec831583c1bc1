"""TensorFlow's `DataType` numbers, as IR types."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import REFERENCES, RESOURCE, STRING, VARIANT, TFType
from tfx_opt.ir import F32, F64, I1, I32, I64, FloatType, IntegerType, Type
from tfx_opt.ir.types import BF16, COMPLEX64, COMPLEX128, F16, I8, I16, UI8, UI16, UI32, UI64

# In the order of the enum, which starts at 1.
_VALUE_TYPES: dict[str, Type] = {
    "FLOAT": F32, "DOUBLE": F64, "INT32": I32, "UINT8": UI8, "INT16": I16, "INT8": I8, "STRING": STRING,
    "COMPLEX64": COMPLEX64, "INT64": I64, "BOOL": I1, "QINT8": TFType("qint8"), "QUINT8": TFType("quint8"),
    "QINT32": TFType("qint32"), "BFLOAT16": BF16, "QINT16": TFType("qint16"), "QUINT16": TFType("quint16"),
    "UINT16": UI16, "COMPLEX128": COMPLEX128, "HALF": F16, "RESOURCE": RESOURCE, "VARIANT": VARIANT,
    "UINT32": UI32, "UINT64": UI64,
    **{f"FLOAT8_{name}": FloatType(f"f8{name}") for name in ("E5M2", "E4M3FN", "E4M3FNUZ", "E4M3B11FNUZ", "E5M2FNUZ")},
    "INT4": IntegerType(4), "UINT4": IntegerType(4, "ui"), "INT2": IntegerType(2), "UINT2": IntegerType(2, "ui"),
    "FLOAT4_E2M1FN": FloatType("f4E2M1FN"),
}  # fmt: skip
REFERENCE_OFFSET = 100

ELEMENTS_BY_NAME = {f"DT_{name}": type for name, type in _VALUE_TYPES.items()}
ELEMENTS_BY_NAME |= {f"DT_{name}_REF": REFERENCES[type] for name, type in _VALUE_TYPES.items() if type in REFERENCES}
ELEMENTS = dict(enumerate(_VALUE_TYPES.values(), 1))
ELEMENTS |= {dtype + REFERENCE_OFFSET: REFERENCES[type] for dtype, type in ELEMENTS.items() if type in REFERENCES}
DTYPES = {type: dtype for dtype, type in ELEMENTS.items()}
