"""Which functions an op calls or refers to, who uses a symbol, and the call graph."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tfx_opt.dialects.func import Func, FunctionLike, functions_in
from tfx_opt.ir import ArrayAttr, Attribute, Operation, SymbolRefAttr, SymbolTables, Value
from tfx_opt.ir.symbols import references_of, symbol_uses
from tfx_opt.support.walks import reachable, strongly_connected_components

CALLEE_ATTRIBUTE = {
    "func.call": "callee",
    "tf.LegacyCall": "f",
    "tf.PartitionedCall": "f",
    "tf.StatefulPartitionedCall": "f",
    "tf.TPUPartitionedCall": "f",
    "tf_device.cluster_func": "func",
}
"""The direct calls, which pass their operands to one function and return its results."""

CAPTURED_TYPES = "Targuments"

_BRANCH_ATTRIBUTES = {"tf.If": ("then_branch", "else_branch"), "tf.While": ("cond", "body"), "tf.Case": ("branches",)}


def is_call(op: Operation) -> bool:
    return op.name in CALLEE_ATTRIBUTE


def callee_of(call: Operation, symbols: SymbolTables) -> Func | None:
    """The function of a direct call, which may be a declaration. None for any other op, or an unknown name."""
    name = CALLEE_ATTRIBUTE.get(call.name)
    callee = symbols.resolve(call, call.attributes.get(name)) if name else None
    return callee if isinstance(callee, Func) else None


def call_arguments(op: Operation) -> Sequence[Value]:
    """The operands of a call, `tf.If`, `tf.Case` or `tf.While` that become its functions' arguments."""
    if op.name in ("tf.If", "tf.Case"):
        return op.operands[1:]
    return op.operands[:-1] if op.name == "tf.TPUPartitionedCall" else op.operands


def captured_operands(op: Operation) -> Sequence[Value]:
    """The operands that a `tf.data` op, such as a map or a reduction, passes last to its function."""
    if not op.name.startswith("tf.") or "Dataset" not in op.name:
        return ()
    from tfx_opt.dialects.tf.protos import op_def  # Protobuf is slow to load.

    definition = op_def(op.name.removeprefix("tf."))
    ports = list(definition.input_arg) if definition else []
    index = next((index for index, port in enumerate(ports) if port.type_list_attr == CAPTURED_TYPES), None)
    if index is None or any(port.type_list_attr or port.number_attr for port in ports[index + 1 :]):
        return ()
    end = len(op.operands) - len(ports[index + 1 :])
    types = op.get_list(CAPTURED_TYPES, Attribute)
    # Where the types are left out, the captures are the only list.
    start = index if types is None else end - len(types)
    return op.operands[start:end] if start >= index else ()


def branches_of(op: Operation, symbols: SymbolTables) -> list[Func]:
    """Then and else of a `tf.If`, cond and body of a `tf.While`, the branches of a `tf.Case`; else nothing."""
    references: list[Attribute] = []
    for name in _BRANCH_ATTRIBUTES.get(op.name, ()):
        attribute = op.attributes[name]
        references += attribute.elements if isinstance(attribute, ArrayAttr) else [attribute]
    return _functions(op, references, symbols)


def invoked_functions(op: Operation, symbols: SymbolTables) -> list[Func]:
    """The callee of a call, or the functions of a `tf.If`, `tf.Case` or `tf.While`. They take `call_arguments`."""
    callee = callee_of(op, symbols)
    return [callee] if callee else branches_of(op, symbols)


def referenced_functions(op: Operation, symbols: SymbolTables) -> list[Func]:
    """The functions named anywhere in the op's own attributes, each once, in order of the attributes' names."""
    return list(dict.fromkeys(_functions(op, references_of(op), symbols)))


def _functions(user: Operation, references: Iterable[Attribute], symbols: SymbolTables) -> list[Func]:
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
        """The number of references. A `tf.If` with one function for both branches makes two."""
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
