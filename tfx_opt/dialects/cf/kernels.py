"""The one `cf` op that is no jump."""

from tfx_opt.kernels.operands import Mask
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.errors import require


@kernel("cf.assert", guards=True)
def check(condition: Mask, *, msg: str) -> None:
    require(condition, f"failed: {msg}")
