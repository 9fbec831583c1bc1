from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tfl.rules.legalize.tables import is_table_op, legalize_tables, obstacle
from tfx_opt.pipeline import module_pass


@module_pass("tfl-legalize-hashtables-tf")
def legalize_hashtables(module: Module) -> None:
    """Turn lookup tables into TFLite's, which map strings to integers or integers to strings.

    Nothing changes if any table has other types, or if one is not only filled, searched and measured.
    """
    ops = [op for op in module.walk() if is_table_op(op)]
    if not any(map(obstacle, ops)):
        legalize_tables(ops)
