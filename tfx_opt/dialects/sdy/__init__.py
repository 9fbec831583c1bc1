"""The ops of Shardy that JAX prints. Meshes and shardings are kept as text, and any other op passes through."""

from tfx_opt.ir import Attribute
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Forwards
from tfx_opt.ir.spec import ISOLATED, PURE, SYMBOL, TERMINATOR

SDY = Dialect("sdy", inlinable=True, closed=False, evaluates=False)

SDY.op("mesh", attributes={"sym_name": str, "mesh": Attribute}, traits=[SYMBOL])
SDY.op("sharding_constraint reshard", operands="input", results="result", attributes={"sharding": Attribute})
SDY.op("sharding_group", operands="input", attributes={"group_id": int})
SDY.op(
    "manual_computation",
    operands="tensors...",
    results="results...",
    regions="body",
    attributes=dict.fromkeys(["in_shardings", "out_shardings", "manual_axes"], Attribute),
    terminator="sdy.return",
    traits=[ISOLATED],
)
SDY.op("return", operands="values...", traits=[PURE, TERMINATOR])

SDY.implement("sharding_constraint reshard", Forwards(opaque=True))
