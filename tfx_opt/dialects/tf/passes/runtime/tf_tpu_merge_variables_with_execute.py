from __future__ import annotations

from collections.abc import Collection

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.aliases import Resource, overlap
from tfx_opt.dialects.tf.analysis.tpu.programs import launch_of
from tfx_opt.dialects.tf.analysis.tpu.variable_uses import VariableUses, device_of_handle
from tfx_opt.dialects.tf.ops.markers import DEVICE, device_and_markers
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.ops.tpu_ops import EXECUTE, EXECUTE_AND_UPDATE
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.transforms.wrapping import PARALLEL_EXECUTE, drop_results, results_by_region
from tfx_opt.ir import AttributeLike, Builder, Operation, Value, erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.regions import drop_operands


@module_pass("tf-tpu-merge-variables-with-execute")
def merge_variables(module: Module) -> None:
    """Let a TPU program read and update its variables in place, as a `tf.TPUExecuteAndUpdateVariables`.

    The op takes over each read of a variable that is on its own device, or in its own replica, and the
    assignment of a result to that variable. A read or an assignment stays if another op between it and the
    program, or beside the program, may use the variable.
    """
    if executes := list(module.walk(EXECUTE)):
        uses = VariableUses(module)
        for execute in executes:
            if launch := launch_of(execute):
                _Execution(execute, launch, uses).merge()


class _Execution:
    def __init__(self, execute: Operation, launch: Operation, uses: VariableUses) -> None:
        self._execute, self._launch, self._uses = execute, launch, uses
        self._outer, self._results = launch, launch.results
        """The op among the reads and assignments, and the values that stand for the program's results there."""
        self._used_beside: set[Resource] = set()
        parallel = launch.parent
        if parallel and parallel.name == PARALLEL_EXECUTE and launch.block and _holds_only(launch):
            position = [region.entry for region in parallel.regions].index(launch.block)
            self._outer, self._results = parallel, results_by_region(parallel)[position]
            for other in [op for region in parallel.regions for op in region.entry if op is not launch]:
                self._used_beside |= uses.reached_by(other)

    def merge(self) -> None:
        reads = {index: read for index, operand in enumerate(self._execute.operands) if (read := self._read(operand))}
        if not self._are_distinct(reads.values()):
            return
        current = self._current(reads.values())
        reads = {index: read for index, read in reads.items() if read in current}
        handles = {read.operands[0] for read in reads.values()}
        assigns = {index: assign for index, result in enumerate(self._results) if (assign := self._assign(result))}
        assigns = {index: assign for index, assign in assigns.items() if assign.operands[0] in handles}
        if reads and self._are_distinct(assigns.values()):
            prompt = self._prompt(assigns.values())
            self._rebuild(reads, {index: assign for index, assign in assigns.items() if assign in prompt})

    def _read(self, operand: Value) -> Operation | None:
        read = operand.defined_by(READ)
        if read is None or read.block is not self._outer.block or overlap(self._variables(read), self._used_beside):
            return None
        is_local = device_of_handle(read.operands[0]) == self._launch.get_str(DEVICE)
        return read if is_local or isinstance(self._outer.parent, Replicate) else None

    def _assign(self, result: Value) -> Operation | None:
        user = result.users[0] if result.use_count == 1 else None
        return user if user and user.name == ASSIGN and user.block is self._outer.block else None

    def _variables(self, access: Operation) -> set[Resource]:
        return self._uses.variables_of(access.operands[0])

    def _are_distinct(self, accesses: Collection[Operation]) -> bool:
        seen: set[Resource] = set()
        for variables in map(self._variables, accesses):
            if overlap(variables, seen):
                return False
            seen |= variables
        return True

    def _current(self, reads: Collection[Operation]) -> set[Operation]:
        """The reads that would give the same value just before the program."""
        pending, current, op = set(reads), set(), self._outer.previous
        written: set[Resource] = set()
        while op and pending:
            if op in pending and not overlap(self._variables(op), written):
                current.add(op)
            pending.discard(op)
            written |= self._uses.written_by(op)
            op = op.previous
        return current

    def _prompt(self, assigns: Collection[Operation]) -> set[Operation]:
        """The assignments that nothing could tell from ones just behind the program."""
        pending, prompt, op = set(assigns), set(), self._outer.next
        used: set[Resource] = set()
        while op and pending:
            if op in pending and not overlap(self._variables(op), used):
                prompt.add(op)
            pending.discard(op)
            used |= self._uses.used_by(op)
            op = op.next
        return prompt

    def _rebuild(self, reads: dict[int, Operation], assigns: dict[int, Operation]) -> None:
        """Both are by position, among the program's operands and results."""
        execute, operands = self._execute, list(self._execute.operands)
        for index, operand in enumerate(operands):
            if is_resource(operand.type):
                raise execute.plain_error(
                    f"operand #{index} is a resource that was neither read nor written to; "
                    "this resource potentially failed to be hoisted"
                )
            if index in reads:
                operands[index] = reads[index].operands[0]
        outputs = {assign.operands[0]: index for index, assign in assigns.items()}
        attributes: dict[str, AttributeLike] = {
            **device_and_markers(execute),
            "device_var_reads_indices": list(reads),
            "device_var_updates_indices": [outputs.get(operands[index], -1) for index in reads],
        }
        erase_all(assigns.values())
        if self._outer is not self._launch:
            dropped = {self._results[index] for index in assigns}
            self._outer.set_results([result for result in self._outer.results if result not in dropped])
            assert self._launch.next is not None
            drop_operands(self._launch.next, assigns)
        drop_results(self._launch, assigns)
        kept = [result for result in execute.results if result.index not in assigns]
        merged = Builder.before(execute).op(EXECUTE_AND_UPDATE, operands, (), attributes)
        merged.set_results(kept)
        execute.erase()
        erase_all([read for read in reads.values() if not read.is_used])


def _holds_only(launch: Operation) -> bool:
    """Whether the launch's region just returns its results."""
    end = launch.next
    return not launch.previous and end is not None and not end.next and list(end.operands) == list(launch.results)
