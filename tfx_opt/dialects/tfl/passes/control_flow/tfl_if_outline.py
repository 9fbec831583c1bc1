from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tfl.transforms.outlining import Outliner, only_call
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.regions import captures_of


@module_pass("tfl-if-outline")
def outline_branches(module: Module) -> None:
    """Move the two regions of each `tfl.if` into functions, which become subgraphs of the file.

    Both take every value from outside that either uses.
    """
    outliner = Outliner()
    for branch in module.walk("tfl.if", post_order=True):
        first, second = map(only_call, branch.regions)
        if first is None or second is None or first.operands != second.operands:
            outliner.outline(branch, ("then", "else"), captures_of(branch.regions))
