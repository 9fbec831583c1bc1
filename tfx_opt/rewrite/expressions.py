"""Expressions such as `tf.Sub(x, tf.Neg(y))`. They only describe ops: `matching` finds them, `drafting` builds them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from tfx_opt.ir import Block, Region
from tfx_opt.ir.dialect import Dialect, spec_for

REST = "**"
"""The keyword under which `**rest` arrives."""


class Decline(Exception):
    """Raise this, with the reason, in a conversion's rule, a condition or a `computed` that does not apply."""


class Condition(NamedTuple):
    test: Callable[..., object]
    others: Sequence[Expression]
    failure: str


class Expression:
    """A part of a pattern. Conditions are added in place, so that both sides of a pattern mean the same thing by it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.conditions: list[Condition] = []

    def parts(self) -> list[Expression]:
        return []

    def walk(self) -> list[Expression]:
        """This and all inside it, each once, and after its parts."""
        return list(dict.fromkeys([*[inner for part in self.parts() for inner in part.walk()], self]))

    def where(self, test: Callable[..., object], *others: Expression) -> Self:
        """Match only if `test` is true of what this matched, and of what `others` did."""
        code = getattr(test, "__code__", None)
        label = f"'{getattr(test, '__name__', test)}'"
        if code and code.co_name == "<lambda>":
            label = f"at line {code.co_firstlineno}"
        self.conditions.append(Condition(test, others, f"'{self.name}' fails the condition {label}"))
        return self

    def used_once(self) -> Self:
        """Match only if nothing else uses this, so that it goes when the root does."""
        self.conditions.append(Condition(_is_used_once, [Matched(self)], f"'{self.name}' has other uses"))
        return self

    def __bool__(self) -> bool:
        raise TypeError(f"'{self.name}' has no value while the pattern is declared: use .where() or computed()")


def _is_used_once(_: object, matched: Any) -> bool:
    return sum([value.use_count for value in getattr(matched, "results", [matched])]) == 1


class Variable(Expression):
    """A parameter of a pattern. It matches any operand, or any attribute."""


class Operands(Variable):
    """Annotates a parameter that matches a run of operands, as `*parts`."""

    def __iter__(self) -> Iterator[Operands]:
        yield self


class Attrs(Variable):
    """Annotates a parameter that matches all the attributes that an op is not given by name, as `**rest`."""

    def keys(self) -> list[str]:
        return [REST]

    def __getitem__(self, key: str) -> Attrs:
        return self


def _lazily(function: Callable[[Any, Any], object], *, reflected: bool = False) -> Callable[[Any, Any], Computed]:
    def method(self: Any, other: Any) -> Computed:
        return computed(function, other, self) if reflected else computed(function, self, other)

    return method


class _Arithmetic(Expression):
    __array_ufunc__ = None  # So that `array * constant` comes here too.
    __add__, __radd__ = _lazily(operator.add), _lazily(operator.add, reflected=True)
    __sub__, __rsub__ = _lazily(operator.sub), _lazily(operator.sub, reflected=True)
    __mul__, __rmul__ = _lazily(operator.mul), _lazily(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _lazily(operator.truediv), _lazily(operator.truediv, reflected=True)

    def __neg__(self) -> Computed:
        return computed(operator.neg, self)


class Constant(Variable, _Arithmetic):
    """Annotates a parameter that matches a constant operand. Conditions and arithmetic see it as a numpy array."""

    @property
    def attribute(self) -> Computed:
        """The constant as it is in the IR, which needs no numpy."""
        return computed(lambda value: value.op.attributes["value"], Matched(self))


class Computed(_Arithmetic):
    def __init__(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        super().__init__(getattr(function, "__name__", "computed"))
        self.function = function
        self.arguments = arguments

    def parts(self) -> list[Expression]:
        return _expressions(self.arguments)


def computed(function: Callable[..., object], *arguments: object) -> Computed:
    """A constant, an attribute or a type for a replacement, which `function` works out from what was matched."""
    return Computed(function, arguments)


class Matched(Expression):
    """What an expression matched, as it is in the IR."""

    def __init__(self, expression: Expression) -> None:
        super().__init__(expression.name)
        self.expression = expression

    def parts(self) -> list[Expression]:
        return [self.expression]


class OpExpression(Expression):
    """An op. As an operand it stands for its only result; `op[1]` is one of several."""

    def __init__(self, name: str, operands: Sequence[Any], attributes: Mapping[str, Any]) -> None:
        super().__init__(name)
        groups = [item if _is_run(item) else [item] for item in operands]
        self.operands = [operand for group in groups for operand in group]
        self.group_sizes = tuple(map(len, groups))
        self.attributes = dict(attributes)
        self.rest: Attrs | None = self.attributes.pop(REST, None)
        self.regions: Sequence[Region] = self.attributes.pop("regions", ())
        self.successors: Sequence[Block] = self.attributes.pop("successors", ())
        self.types: Sequence[Any] | None = None

    def parts(self) -> list[Expression]:
        return _expressions([*self.operands, *self.attributes.values(), self.rest, *(self.types or ())])

    def typed(self, *types: Any) -> Self:
        """Give the type of each result of a new op: a type, a `computed` one, or a value whose type it is."""
        self.types = types
        return self

    def __getitem__(self, index: int) -> Result:
        return Result(self, index)

    def __iter__(self) -> Iterator[Result]:
        ports = spec_for(self.name).results
        if self.types is None and (not ports or any(port.variadic for port in ports)):
            raise TypeError(f"'{self.name}' has no fixed number of results: index it, as in op[0]")
        return iter([self[index] for index in range(len(self.types or ports))])


class Result(Expression):
    def __init__(self, op: OpExpression, index: int) -> None:
        super().__init__(f"{op.name}[{index}]")
        self.op = op
        self.index = index

    def parts(self) -> list[Expression]:
        return [self.op]


Sides = tuple[OpExpression, object]
"""What a pattern returns: the op to find, and its replacement."""


def annotated_name(annotation: object) -> str:
    """The bare name of the class that an annotation gives, whether or not Python has evaluated it."""
    return getattr(annotation, "__name__", str(annotation)).rpartition(".")[2]


def _is_run(operand: object) -> bool:
    """A list of numbers is one constant. Any other list holds the operands of a variadic port."""
    return isinstance(operand, list) and not (operand and all(isinstance(item, int | float) for item in operand))


def _expressions(items: Sequence[object]) -> list[Expression]:
    return [item for item in items if isinstance(item, Expression)]


class Ops:
    """A dialect's ops, as functions that make expressions: `tf = Ops("tf")`, then `tf.Neg(x)`.

    Operands are positional and attributes are keywords. Write `toy.while_` for a name that Python reserves, and
    `ops["a.b"]` for one with a dot.
    """

    def __init__(self, dialect: Dialect | str) -> None:
        self._prefix = dialect if isinstance(dialect, str) else dialect.name

    def __getitem__(self, name: str) -> Callable[..., OpExpression]:
        return lambda *operands, **attributes: OpExpression(f"{self._prefix}.{name}", operands, attributes)

    def __getattr__(self, name: str) -> Callable[..., OpExpression]:
        if name.startswith("__"):
            raise AttributeError(name)
        return self[name.removesuffix("_")]
