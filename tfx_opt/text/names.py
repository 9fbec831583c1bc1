"""Names values and blocks as MLIR's printer does."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import Block, Operation, Region, Value
from tfx_opt.ir.spec import SIZED_RESULTS, OpSpec

Groups = Sequence[tuple[str | None, int]]
"""How an op's results are written before the `=`: each group's preferred name and size."""
_ONE_NUMBER: Groups = [(None, 1)]


class _ValueNames(dict[Value, str]):
    def __missing__(self, value: Value) -> str:
        return "<<UNKNOWN SSA VALUE>>"


class Names:
    """A region is numbered before those inside it, and sibling regions reuse each other's numbers.

    In generic form nothing is reused, and ops' preferred names are ignored.
    """

    def __init__(self, root: Operation, generic: bool) -> None:
        self.values = _ValueNames()
        self.definitions: dict[Operation, str] = {}
        """The `%a, %b:2` of each op that has results."""
        self.blocks: dict[Block, int] = {}
        self._generic = generic
        self._taken: set[str] = set()
        self._groups: dict[tuple[OpSpec, int], Groups] = {}
        self._next_value = self._next_argument = self._next_suffix = 0
        if root.results:
            self._name_results(root, [])
        for region in reversed(root.regions):
            self._name_region(region)

    def _name_region(self, region: Region) -> None:
        outer = self._next_value, self._next_argument, self._next_suffix
        taken: list[str] = []
        nested: list[Region] = []
        name_arguments = region.op.spec.argument_names if region.op and not self._generic else None
        preferred = name_arguments(region.op) if name_arguments else ()
        for number, block in enumerate(region.blocks):
            self.blocks[block] = number
            for argument in block.arguments:
                if number or preferred:
                    self.values[argument] = self._fresh(None if number else preferred[argument.index], taken)
                else:
                    self.values[argument] = f"%arg{self._next_argument}"
                    self._next_argument += 1
            op = block.first
            while op is not None:
                if op.results:
                    self._name_results(op, taken)
                if op.regions:
                    nested += op.regions
                op = op.next
        for inner in reversed(nested):
            self._name_region(inner)
        if taken:
            self._taken.difference_update(taken)
        if not self._generic:
            self._next_value, self._next_argument, self._next_suffix = outer

    def _name_results(self, op: Operation, taken: list[str]) -> None:
        results, start, written = op.results, 0, ""
        groups = self._groups.get((op.spec, len(results))) or self._find_groups(op)
        if groups is _ONE_NUMBER:
            self.values[results[0]] = self.definitions[op] = f"%{self._next_value}"
            self._next_value += 1
            return
        for preferred, size in groups:
            name = self._fresh(preferred, taken)
            if size == 1:
                self.values[results[start]] = name
            else:
                for index in range(size):
                    self.values[results[start + index]] = f"{name}#{index}"
                name = f"{name}:{size}"
            written = f"{written}, {name}" if start else name
            start += size
        self.definitions[op] = written

    def _find_groups(self, op: Operation) -> Groups:
        spec = op.spec
        groups = _ONE_NUMBER if len(op.results) == 1 else [(None, len(op.results))]
        if not self._generic and spec.result_name is not None:
            return [(spec.result_name(op), len(op.results))]
        if not self._generic and len(spec.results) > 1:
            groups = [(port.name, len(group)) for port, group in zip(spec.results, op.result_groups()) if group]
        if SIZED_RESULTS not in spec.traits:
            self._groups[spec, len(op.results)] = groups
        return groups

    def _fresh(self, preferred: str | None, taken: list[str]) -> str:
        if preferred is None:
            self._next_value += 1
            return f"%{self._next_value - 1}"
        name = f"%{preferred}"
        while name in self._taken:
            name = f"%{preferred}_{self._next_suffix}"
            self._next_suffix += 1
        self._taken.add(name)
        taken.append(name)
        return name
