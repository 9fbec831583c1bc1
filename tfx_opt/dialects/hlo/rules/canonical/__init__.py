"""What `canonicalize` does to `stablehlo` and `mhlo`. All are rules, so no other pass folds StableHLO by the way."""

from tfx_opt.dialects.hlo.ops.table import TABLE
from tfx_opt.dialects.hlo.rules.canonical import arithmetic, dynamic, flow, layout  # noqa: F401
from tfx_opt.dialects.hlo.rules.canonical.constants import replace_with_constants
from tfx_opt.dialects.hlo.rules.canonical.declaring import SIMPLIFICATIONS
from tfx_opt.rewrite.registry import canonical

# The index names one module for each op, so they are all registered here.
for _name in SIMPLIFICATIONS.names():
    for _rule in SIMPLIFICATIONS.of(_name):
        canonical.add(_name, _rule)
for _name in TABLE.names():
    if _name.startswith("stablehlo.") and _name not in ("stablehlo.constant", "stablehlo.return"):
        canonical.add(_name, replace_with_constants)
