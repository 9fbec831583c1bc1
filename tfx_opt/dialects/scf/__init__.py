"""MLIR's structured branch and loop. The other ops of `scf` pass through in generic form."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import I1, Operation, Region, Type
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, Loop
from tfx_opt.ir.spec import NO_TERMINATOR, ONLY_RUNS_OTHERS, PURE, TERMINATOR, RegionSpec

IF, WHILE, CONDITION, YIELD = "scf.if", "scf.while", "scf.condition", "scf.yield"
FOR = "scf.for"
"""It is read in its custom syntax too, and otherwise passes through."""


class Structured(Operation):
    """An `scf.if` or an `scf.while`. Its checks are in `fault`, not in its spec, so that they can be waived."""

    was_faulty: bool | None = None
    """What the first verification found."""

    @property
    def fault(self) -> str | None:
        if len(self.regions) != 2 or any(len(region.blocks) > 1 for region in self.regions):
            return "requires two regions, of at most one block each"
        return _fault_of_branch(self) if self.name == IF else _fault_of_loop(self)

    def verify(self) -> None:
        """Stored text may have any op in generic form, so one that is faulty as it was read gets only a warning."""
        fault = self.fault
        if self.was_faulty is None:
            self.was_faulty = fault is not None and self.origin is not None
            if self.was_faulty:
                self.advise(f"'{self.name}' op {fault}; it is kept as it was written")
        if fault and not self.was_faulty:
            raise self.error(fault)


def _fault_of_branch(op: Operation) -> str | None:
    then, otherwise = op.regions
    if op.operand_types != [I1]:
        return "requires one operand, of type 'i1'"
    if not otherwise.blocks and op.results:
        return "must have an else block if defining values"
    fault = _fault_of_region("then", then, [], YIELD, op.result_types)
    return fault or (_fault_of_region("else", otherwise, [], YIELD, op.result_types) if otherwise.blocks else None)


def _fault_of_loop(op: Operation) -> str | None:
    before, after = op.regions
    fault = _fault_of_region("before", before, op.operand_types, CONDITION, [I1, *op.result_types])
    return fault or _fault_of_region("after", after, op.result_types, YIELD, op.operand_types)


def _fault_of_region(name: str, region: Region, takes: list[Type], end: str, gives: list[Type]) -> str | None:
    last = region.entry.last if region.blocks else None
    if last is None or last.name != end:
        return f"expects the '{name}' region to terminate with '{end}'"
    if (taken := region.entry.argument_types) != takes:
        return f"expects the '{name}' region to take {_spell(takes)}, but it takes {_spell(taken)}"
    if last.operand_types != gives:
        return f"expects the '{name}' region to give {_spell(gives)}, but it gives {_spell(last.operand_types)}"
    return None


def _spell(types: Sequence[Type]) -> str:
    return f"({', '.join(map(str, types))})"


SCF = Dialect("scf", inlinable=True, closed=False, evaluates=False)
SCF.op(
    "if while",
    operands="inputs...",
    results="outputs...",
    regions=[RegionSpec("regions", single_block=False, variadic=True)],
    traits=[NO_TERMINATOR, ONLY_RUNS_OTHERS],
    op_class=Structured,
    verify=Structured.verify,
)
SCF.op("condition", operands="flag arguments...", traits=[PURE, TERMINATOR])
SCF.op("yield", operands="values...", traits=[PURE, TERMINATOR])

# Rewrites take a branch to have a block in each region, and a loop to have the same variables in both. These need not.
SCF.implement("if", Branch(opaque=True))
SCF.implement("while", Loop(condition=0, body=1, opaque=True))
