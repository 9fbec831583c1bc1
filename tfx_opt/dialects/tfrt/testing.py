"""`tfrt_test`, the ops with which TFRT tests its executor. Most of its kernels have no op."""

from tfx_opt.dialects.tfrt import COST, RETURN, STRING, numbered, ports, verifiers
from tfx_opt.ir import I32, I64
from tfx_opt.ir.constraints import I64_ATTR, STRING_ATTR
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import ISOLATED, PURE, AttrSpec

TFRT_TEST = Dialect("tfrt_test", inlinable=True, closed=False, evaluates=False)

for _type in (I32, I64):
    TFRT_TEST.op(
        f"count3.{_type}",
        operands=ports("value", _type),
        results=ports("first second third", _type),
        traits=[PURE],
        result_name=numbered,
    )
TFRT_TEST.op("get_string", results=ports("result", STRING), attributes=[AttrSpec("value", STRING_ATTR)])
TFRT_TEST.op(
    "test_cost",
    operands="arguments...",
    results=ports("result", I32),
    attributes=[AttrSpec("id", I64_ATTR), AttrSpec(COST, I64_ATTR)],
)
TFRT_TEST.op(
    "do.async",
    operands="arguments...",
    results="results...",
    regions="region",
    terminator=RETURN,
    traits=[ISOLATED],
    verify=verifiers.verify_regions,
)
