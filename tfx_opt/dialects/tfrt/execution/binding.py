"""The table of the executor's kernels, and how each is bound to its operands, attributes and functions.

A kernel is a Python function, and its signature says what it takes:

- first a `Context`, if it wants one;
- its operands, and `*rest`. Each is checked against its annotation, which is a class or a union;
- keyword-only, its attributes by their names, as `str`, `bytes`, `int`, `bool`, `Integers`, a class of numpy
  scalars or of attributes. A file without its optional sections must give them all, and no others;
- keyword-only, its functions and then its regions, each a `Function`, or all in one `list[Function]`.

It returns a value, a tuple or list of them, or None, or else raises a `KernelError`. One that calls functions is a
generator: see `Calls`. The native function `f` is the kernel `@f`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from inspect import Parameter, signature
from itertools import chain, repeat
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np

from tfx_opt.dialects.tfrt.execution.program import Expected, Function, Integers, Kernel, StoredAttribute
from tfx_opt.dialects.tfrt.execution.state import Context, RunState, Values
from tfx_opt.ir import I1, I64, ArrayAttr, Attribute, IntegerAttr, StringAttr, Type
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.numerics.constants import value_of_constant
from tfx_opt.numerics.dtypes import dtype_of, element_type_of
from tfx_opt.numerics.errors import KernelError
from tfx_opt.support.registry import Registry

Decorated = TypeVar("Decorated", bound=Callable[..., Any])
Step: TypeAlias = Callable[[Values], Any]
"""A kernel with all but its operands."""
Number: TypeAlias = Annotated[Any, "a numpy scalar of the type in the kernel's name"]

_PLAIN: dict[type, Expected] = {str: StringAttr, bytes: StringAttr, int: I64, bool: I1}

BEF_KERNELS = Registry["Implementation"]("bef-kernel")


def bef_kernel(names: str, *, over: Sequence[Type] = ()) -> Callable[[Decorated], Decorated]:
    """Register a kernel under names with spaces between them. Each type in `over` is a suffix, and its `Number`."""

    def register(function: Decorated) -> Decorated:
        for name in names.split():
            for type in over:
                BEF_KERNELS.put(f"{name}.{type}", Implementation(function, type))
            if not over:
                BEF_KERNELS.put(name, Implementation(function, None))
        return function

    return register


def bind(kernel: Kernel, run: RunState) -> Step:
    """Raises a `DiagnosticError` if there is no such kernel, or it does not take what the program gives it."""
    implementation = BEF_KERNELS.get(kernel.name)
    if implementation is None:
        what = "native function" if kernel.name.startswith("@") else "kernel name"
        raise error_at(kernel.location, f"unknown {what} '{kernel.name}'")
    try:
        return implementation.bind(Context(run, kernel))
    except KernelError as error:
        raise error_at(kernel.location, f"the kernel '{kernel.name}' {error}") from None


class Implementation:
    def __init__(self, function: Callable[..., Any], number: Type | None) -> None:
        self._function = function
        self._number = number

    @cached_property
    def _parameters(self) -> list[Parameter]:
        number = self._number and dtype_of(self._number).type
        declared = signature(self._function, eval_str=True).parameters.values()
        return [each.replace(annotation=number) if each.annotation == Number else each for each in declared]

    def bind(self, context: Context) -> Step:
        kernel, parameters = context.kernel, self._parameters
        lead = [context] if parameters and parameters[0].annotation is Context else []
        keywords = [each for each in parameters if each.kind is Parameter.KEYWORD_ONLY]
        functions = [each for each in keywords if each.annotation in (Function, list[Function])]
        attributes = _attributes([each for each in keywords if each not in functions], kernel.attributes)
        call = partial(self._function, *lead, **attributes, **_functions(functions, kernel.functions))
        classes = _operand_classes(parameters[len(lead) : len(parameters) - len(keywords)], len(kernel.operands))
        return partial(_checked_call, kernel.name, call, classes)


def _checked_call(name: str, call: Callable[..., Any], classes: Sequence[type], operands: Values) -> Any:
    if not all(map(isinstance, operands, classes)):
        index = list(map(isinstance, operands, classes)).index(False)
        raise KernelError(f"'{name}' cannot take a value of class {type(operands[index]).__name__} as operand #{index}")
    return call(*operands)


def _operand_classes(parameters: Sequence[Parameter], count: int) -> list[type]:
    fixed = [each.annotation for each in parameters if each.kind is not Parameter.VAR_POSITIONAL]
    has_rest = len(fixed) < len(parameters)
    if count < len(fixed) or (count > len(fixed) and not has_rest):
        raise KernelError(f"takes {len(fixed)}{' or more' if has_rest else ''} operands, but is given {count}")
    return list(chain(fixed, repeat(parameters[-1].annotation, count - len(fixed)))) if has_rest else fixed


def _functions(parameters: Sequence[Parameter], given: Sequence[Function]) -> dict[str, object]:
    if given and [each.annotation for each in parameters] == [list[Function]]:
        return {parameters[0].name: list(given)}
    if len(given) != len(parameters):
        raise KernelError(f"takes {len(parameters)} functions or regions, but is given {len(given)}")
    return {each.name: function for each, function in zip(parameters, given)}


def _attributes(parameters: Sequence[Parameter], given: Sequence[StoredAttribute]) -> dict[str, object]:
    by_name = {each.name: each for each in given}
    if None in by_name:
        if len(given) != len(parameters):
            raise KernelError(f"takes {len(parameters)} attributes, but is given {len(given)} without names")
        by_name = dict(zip(sorted([each.name for each in parameters]), given))
    if missing := [each.name for each in parameters if each.name not in by_name and each.default is Parameter.empty]:
        raise KernelError(f"requires the attribute '{missing[0]}'")
    return {each.name: _attribute(each, by_name[each.name]) for each in parameters if each.name in by_name}


def _attribute(parameter: Parameter, stored: StoredAttribute) -> object:
    wanted = parameter.annotation
    expected = element_type_of(np.dtype(wanted)) if issubclass(wanted, np.generic) else _PLAIN.get(wanted, wanted)
    attribute = stored.read(expected)
    if isinstance(expected, Type):
        if getattr(attribute, "type", None) is expected:
            return wanted(value_of_constant(attribute)[()])
    elif expected is Integers:
        if isinstance(attribute, ArrayAttr):
            numbers = [each.value for each in attribute if isinstance(each, IntegerAttr)]
            if len(numbers) == len(attribute.elements):
                return Integers(numbers)
    elif isinstance(attribute, expected):
        if isinstance(attribute, StringAttr) and not issubclass(wanted, Attribute):
            return attribute.value if wanted is str else attribute.data
        return attribute
    kind = f"a number of type '{expected}'" if isinstance(expected, Type) else f"a {expected.__name__}"
    raise KernelError(f"needs {kind} as its attribute '{parameter.name}'")
