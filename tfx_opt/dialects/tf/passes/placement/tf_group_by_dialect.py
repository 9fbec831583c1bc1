from __future__ import annotations

from itertools import count

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.transforms.partitions import outline_ops
from tfx_opt.ir import Block, Operation, SymbolTable
from tfx_opt.ir.spec import ISOLATED, SYMBOL, TERMINATOR
from tfx_opt.pipeline import module_pass

_DIALECT = "dialect"
_GLUE = ("func", "glue", "ml_program")


@module_pass("tf-group-by-dialect")
def group_by_dialect(module: Module) -> None:
    """Move each run of ops of one dialect into a function of its own, which has the attribute `dialect`.

    Ops of `func`, `glue` and `ml_program` stay in a function's body, and ops of `func` and of the region's own dialect
    stay in a region. A function that already has the attribute is left alone. No op changes its place in the order:
    run `tf-order-by-dialect` first to get fewer functions.
    """
    grouper = _Grouper(module)
    for function in functions_in(module):
        if _DIALECT not in function.attributes:
            grouper.group_inside(function, _GLUE)


class _Grouper:
    def __init__(self, module: Module) -> None:
        self._table = SymbolTable(module)
        self._numbers = count()

    def group_inside(self, holder: Operation, staying: tuple[str, ...]) -> None:
        for region in holder.regions:
            for block in region.blocks:
                self._group_block(block, staying)

    def _group_block(self, block: Block, staying: tuple[str, ...]) -> None:
        run: list[Operation] = []
        for position, op in enumerate(block.ops):
            if ISOLATED not in op.spec.traits:
                self.group_inside(op, ("func", op.spec.dialect))
            if position == 0:
                next(self._numbers)  # TensorFlow's names skip a number here.
            stays = op.spec.dialect in staying or _is_fixed(op)
            if run and (stays or op.spec.dialect != run[0].spec.dialect):
                self._outline(run)
                run = []
            if not stays:
                run.append(op)
        if run:
            self._outline(run)

    def _outline(self, run: list[Operation]) -> None:
        dialect = run[0].spec.dialect
        function, _ = outline_ops(run, f"{dialect}{next(self._numbers)}", self._table, "func.call", {})
        function.set_attr(_DIALECT, dialect)


def _is_fixed(op: Operation) -> bool:
    """Whether the op ends its block, or is known by its name there."""
    ends_function = op.next is None and isinstance(op.parent, Func)
    return ends_function or bool(op.successors) or TERMINATOR in op.spec.traits or SYMBOL in op.spec.traits
