from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable

from tfx_opt.analysis.calls import callee_of, is_call
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import Operation, SymbolTables, erase_all
from tfx_opt.ir.symbols import references_of, symbol_uses, visibility
from tfx_opt.ir.value import EDITS
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import Nest, parse_pipeline
from tfx_opt.pipeline.registry import FUNCTION
from tfx_opt.rewrite.inlining import can_inline, inline_call
from tfx_opt.rewrite.lost_uses import LostUses
from tfx_opt.support.walks import strongly_connected_components

_NO_THRESHOLD = -1


@module_pass("inline")
def inline_calls(
    module: Module,
    *,
    default_pipeline: str = "canonicalize",
    op_pipelines: tuple[str, ...] = (),
    max_iterations: int = 4,
    inlining_threshold: int = _NO_THRESHOLD,
) -> None:
    """Replace calls with their callees' bodies, and erase the private functions that this leaves unused.

    Callees come first. Each function goes through `default-pipeline`, or the `func.func(...)` among
    `op-pipelines`, before and after its calls are inlined, at most `max-iterations` times. Inlined ops
    take the parts of a partitioned call's device that they do not set themselves.

    A call stays if it is recursive or a `tf.TPUPartitionedCall`, or if its callee has `tf._noinline`,
    holds a `tf_executor.graph`, is in a nested module, or has other uses and an op that must not exist
    twice. It also stays if the callee's size is more than `inlining-threshold` percent of the caller's,
    or if the callee has a `tf.gradient` and a `tf.SymbolicGradient` differentiates the call.

    Inlining a function that is marked for XLA by `jit_compile` loses the mark, with a warning. `--safe` keeps the call.
    """
    simplify = _simplifier(default_pipeline, op_pipelines)
    for scope in module.walk(Module, post_order=True):
        _Inliner(scope, simplify, inlining_threshold).run(max_iterations)


def _simplifier(default: str, specific: tuple[str, ...]) -> Callable[[Func], None]:
    anchored = [text for text in specific if text.startswith(f"{FUNCTION}(")]
    nest, *others = parse_pipeline(anchored[0] if anchored else f"{FUNCTION}({default})").items
    if others or not isinstance(nest, Nest):
        raise PipelineError("the pass 'inline' takes a pipeline of passes that run on one function")
    return PassManager(nest).run


class _Inliner:
    def __init__(self, module: Module, simplify: Callable[[Func], None], threshold: int) -> None:
        self._module = module
        self._simplify = simplify
        self._threshold = threshold
        self._symbols = SymbolTables()
        self._functions = [function for function in functions_in(module) if not function.is_declaration]
        self._callees = {function: self._called_by(function) for function in self._functions}
        self._uses = _references(module)
        self._dead: dict[Func, None] = {}

    def run(self, max_iterations: int) -> None:
        for group in strongly_connected_components(self._functions, self._callees.__getitem__):
            for _ in range(max(max_iterations, 1)):
                for function in group:
                    if function not in self._dead:
                        self._simplify_and_recount(function)
                if not self._inline_into(group):
                    break
        erase_all(self._dead)

    def _called_by(self, function: Func) -> dict[Func, None]:
        callees = [callee_of(op, self._symbols) for op in function.walk() if is_call(op)]
        return {
            callee: None for callee in callees if callee and callee.parent is self._module and not callee.is_declaration
        }

    def _simplify_and_recount(self, function: Func) -> None:
        before, edits = _references(function), EDITS.count
        self._simplify(function)
        if EDITS.count != edits:
            self._uses.subtract(before)
            self._uses.update(_references(function))

    def _has_just(self, count: int, function: Func) -> bool:
        """Whether the function has `count` uses, and none that we cannot see."""
        hidden = ("public",) if self._module.parent is None else ("public", "nested")
        return self._uses[function.symbol] == count and visibility(function) not in hidden

    def _inline_into(self, group: list[Func]) -> bool:
        """Inline the group's calls, and then those that came with the callees. Return whether there were any."""
        self._dead.update({function: None for function in group if self._has_just(0, function)})
        pending: deque[tuple[Operation, Func, tuple[Func, ...]]] = deque()
        for caller in group:
            if caller not in self._dead:
                pending += [(op, caller, ()) for op in caller.walk() if is_call(op)]
        changed, lost_uses = False, LostUses()
        while pending:
            call, caller, history = pending.popleft()
            callee = callee_of(call, self._symbols) if caller not in self._dead else None
            if callee is None or callee in history or not self._is_worthwhile(caller, callee):
                continue
            copy = not self._has_just(1, callee)
            if not can_inline(call, callee, copy=copy):
                continue
            self._uses.subtract(reference.name for reference in references_of(call))
            if copy:
                self._uses.update(_references(callee))
            else:
                self._dead[callee] = None
            with lost_uses.removing(call):
                inlined = inline_call(call, callee, copy=copy)
            pending += [(op, caller, (*history, callee)) for op in inlined if is_call(op)]
            changed = True
        return changed

    def _is_worthwhile(self, caller: Func, callee: Func) -> bool:
        onward = self._callees.get(callee)
        if onward is None or callee is caller or callee in onward or caller in onward:
            return False
        if self._threshold <= 0:
            return self._threshold < 0
        return _size(callee) * 100 // _size(caller) <= self._threshold


def _references(root: Operation) -> Counter[str]:
    return Counter([reference.name for _, reference in symbol_uses(root)])


def _size(function: Func) -> int:
    return len(list(function.regions[0].walk()))
