from __future__ import annotations

from tfx_opt.ir import UNKNOWN_LOC, Operation
from tfx_opt.pipeline import any_op_pass


@any_op_pass("strip-debuginfo")
def strip_debug_info(root: Operation) -> None:
    """Make every location unknown."""
    for op in root.walk():
        op.set_location(UNKNOWN_LOC)
        for region in op.regions:
            for block in region.blocks:
                for argument in block.arguments:
                    argument.location = UNKNOWN_LOC
