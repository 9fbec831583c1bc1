"""Until early 2024, StableHLO and CHLO wrote lists of dimensions as `dense<...>`, as MHLO still does."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.values import attribute_for
from tfx_opt.ir import DenseArrayAttr, DenseElementsAttr, Region
from tfx_opt.shapes.dims import MAX_RANK
from tfx_opt.text.hooks import UPGRADES


@UPGRADES("stablehlo", "chlo")
def upgrade_lists(file: Region) -> None:
    ops = [op for block in file.blocks for top in block.ops for op in top.walk()]
    for op in [op for op in ops if op.attributes and op.spec.dialect in ("stablehlo", "chlo")]:
        for name, value in op.attributes.items():
            if not isinstance(value, DenseElementsAttr) or (declared := op.spec.attributes.get(name)) is None:
                continue
            is_list = declared.constraint.kind is DenseArrayAttr and value.type.rank == 1
            if is_list and value.type.element is declared.constraint.type and value.size <= MAX_RANK:
                op.set_attr(name, attribute_for(op.name, name, value.ints()))
