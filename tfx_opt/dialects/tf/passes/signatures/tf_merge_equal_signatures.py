from __future__ import annotations

from collections.abc import Hashable, Mapping

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION, FEED_DEFAULTS
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, exported_names, signatures
from tfx_opt.dialects.tf.transforms.ports import DEFAULT_SIGNATURE
from tfx_opt.ir import Attribute, DictAttr, Operation, SymbolTables, Value
from tfx_opt.ir.interfaces import Call
from tfx_opt.pipeline import module_pass

_PASSING_ON = ("tf.Const", "tf.Identity", "tf.NoOp", "func.return")
_NAMES = ("sym_name", EXPORTED_NAMES, ENTRY_FUNCTION, "tf._original_func_name", "tf._user_specified_name")
_DEEPEST = 3


@module_pass("tf-merge-equal-signatures")
def merge_equal_signatures(module: Module) -> None:
    """Make one function, with all their names, of signatures that only call the same function in the same way.

    Keras exports `serve` and `serving_default` so. They must have the same keys and bound inputs, and no defaults.
    """
    symbols, defaults = SymbolTables(), module.get_attr(FEED_DEFAULTS, DictAttr)
    with_defaults = [name for name, _ in defaults.entries] if defaults else []
    firsts: dict[Hashable, Func] = {}
    for function in sorted(signatures(module), key=lambda function: DEFAULT_SIGNATURE not in exported_names(function)):
        if function.symbol in with_defaults:
            continue
        first = firsts.setdefault(_essence(function, symbols, _DEEPEST), function)
        if first is not function:
            first.set_attr(EXPORTED_NAMES, [*exported_names(first), *exported_names(function)])
            function.erase()


def _essence(function: Operation | None, symbols: SymbolTables, depth: int) -> Hashable:
    """Equal for two functions that do the same. One that does more than pass values on equals only itself."""
    if not isinstance(function, Func) or depth == 0 or len(function.regions[0].blocks) != 1:
        return function
    numbers: dict[Value, int] = {argument: number for number, argument in enumerate(function.arguments)}
    steps = []
    for op in function.body:
        attributes: dict[str, Hashable] = dict(op.attributes)
        if (call := op.interface(Call)) and (callee := symbols.resolve(op, call.reference)):
            essence = _essence(callee, symbols, depth - 1)
            attributes = {name: essence if each is call.reference else each for name, each in attributes.items()}
        elif op.name not in _PASSING_ON:
            return function
        operands = tuple([numbers.get(operand) for operand in op.operands])
        steps.append((op.name, operands, tuple(op.result_types), frozenset(attributes.items())))
        for result in op.results:
            numbers[result] = len(numbers)
    return tuple(steps), *map(_without_names, [function.attributes, *function.argument_attrs()])


def _without_names(attributes: Mapping[str, Attribute]) -> Hashable:
    return frozenset([(name, each) for name, each in attributes.items() if name not in (*_NAMES, "arg_attrs")])
