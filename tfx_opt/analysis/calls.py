"""Which functions an op calls or refers to, who uses a symbol, and the call graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from tfx_opt.dialects.func import Func, FunctionLike, functions_in
from tfx_opt.ir import Attribute, Operation, SymbolRefAttr, SymbolTables, Value
from tfx_opt.ir.interfaces import Branch, Call, ControlFlow, Loop
from tfx_opt.ir.symbols import references_of, symbol_uses
from tfx_opt.support.walks import reachable, strongly_connected_components


def is_call(op: Operation) -> bool:
    """Whether the op passes its operands to one function and gives its results."""
    return Call in op.spec.kinds


def is_branch_or_loop(op: Operation) -> bool:
    """Whether the op chooses among, or repeats, its regions or its functions."""
    return Branch in op.spec.kinds or Loop in op.spec.kinds


def callee_of(op: Operation, symbols: SymbolTables) -> Func | None:
    """The function of a call, which may be a declaration. None for any other op, or an unknown name."""
    call = op.interface(Call) if Call in op.spec.kinds else None
    callee = symbols.resolve(op, call.reference) if call else None
    return callee if isinstance(callee, Func) else None


def call_arguments(op: Operation) -> Sequence[Value]:
    """The operands of a call, a branch or a loop that become its functions' arguments."""
    control_flow = op.interface(ControlFlow)
    return control_flow.arguments if control_flow else op.operands


def branches_of(op: Operation, symbols: SymbolTables) -> list[Func]:
    """The functions of a branch in order, or the condition and body of a loop; else nothing."""
    control_flow = op.interface(Branch) or op.interface(Loop)
    return _functions(op, control_flow.references, symbols) if control_flow else []


def invoked_functions(op: Operation, symbols: SymbolTables) -> list[Func]:
    """The callee of a call, or the functions of a branch or a loop. They take `call_arguments`."""
    control_flow = op.interface(ControlFlow) if ControlFlow in op.spec.kinds else None
    return _functions(op, control_flow.references, symbols) if control_flow else []


def referenced_functions(op: Operation, symbols: SymbolTables) -> list[Func]:
    """The functions named anywhere in the op's own attributes, each once, in order of the attributes' names."""
    return list(dict.fromkeys(_functions(op, references_of(op), symbols)))


def functions_reached(
    roots: Iterable[Func], symbols: SymbolTables, stop_at: Callable[[Operation], bool] | None = None
) -> list[Func]:
    """The roots and all that they refer to, nearest first, but not through an op that satisfies `stop_at`.

    Unlike a `CallGraph`, this reads no other function.
    """

    def referred_to(function: Func) -> list[Func]:
        users = [op for op in function.walk() if op.attributes and not (stop_at and stop_at(op))]
        return [found for op in users for found in _functions(op, references_of(op), symbols)]

    return list(reachable(roots, referred_to))


def _functions(user: Operation, references: Iterable[Attribute | None], symbols: SymbolTables) -> list[Func]:
    found = [symbols.resolve(user, reference) for reference in references]
    return [function for function in found if isinstance(function, Func)]


class CallGraph:
    """Every reference to the symbols of one module. Get it with `analysis_of(module, CallGraph)`.

    An edge is any reference, not only a call: a branch, a loop body or a dataset's function counts.
    """

    def __init__(self, module: Operation) -> None:
        self.symbols = SymbolTables()
        self.functions = functions_in(module)
        self._uses: dict[Operation, list[tuple[Operation, SymbolRefAttr]]] = {}
        self._callees: dict[Operation, dict[Func, None]] = {function: {} for function in self.functions}
        table = self.symbols.of(module)
        for user, reference in symbol_uses(module):
            if (symbol := table.get(reference.name)) is None:
                continue
            self._uses.setdefault(symbol, []).append((user, reference))
            holder = module.body.ancestor_of(user)
            if isinstance(symbol, Func) and holder in self._callees:
                self._callees[holder][symbol] = None

    def users(self, symbol: Operation) -> list[Operation]:
        """The ops that refer to a function or other symbol, each once, in the order of the text."""
        return list({user: None for user, _ in self._uses.get(symbol, ())})

    def use_count(self, symbol: Operation) -> int:
        """The number of references. A branch with one function for both ways makes two."""
        return len(self._uses.get(symbol, ()))

    def callees(self, function: FunctionLike) -> list[Func]:
        """The functions that `function` refers to, in order of first reference."""
        return list(self._callees.get(function, ()))

    def reachable_from(self, roots: Iterable[Func]) -> list[Func]:
        """The roots and all that they refer to, nearest first."""
        return list(reachable(roots, self.callees))

    def components(self) -> list[list[Func]]:
        """The groups of functions that reach one another, callees before their callers."""
        return strongly_connected_components(self.functions, self.callees)

    def bottom_up(self) -> list[Func]:
        """Every function after those that it refers to, as far as recursion allows."""
        return [function for component in self.components() for function in component]

    def recursive_functions(self) -> list[Func]:
        """The functions that can reach themselves."""
        cycles = [group for group in self.components() if len(group) > 1 or group[0] in self._callees[group[0]]]
        return [function for group in cycles for function in group]
