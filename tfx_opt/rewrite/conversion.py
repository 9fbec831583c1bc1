"""A conversion: which ops may stay, the rules that replace the others, and what becomes of types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from tfx_opt.ir import Operation, Type, Value
from tfx_opt.ir.dialect import DIALECTS, spec_for
from tfx_opt.rewrite.conversion_driver import Check, ConversionDriver
from tfx_opt.rewrite.conversion_rules import BoundRule, Renaming
from tfx_opt.rewrite.expressions import OpExpression
from tfx_opt.rewrite.patterns import Pattern, is_known_op
from tfx_opt.rewrite.type_conversion import TypeRule

Function = TypeVar("Function", bound=Callable[..., object])
ConversionRule = Pattern | BoundRule | Renaming


class Conversion:
    """Rewrites ops until none is illegal. `legal` and `illegal` name ops and dialects, and an op's own name wins.

    An op that neither lists is converted if a rule can, and may stay; but without `illegal`, only `legal` ops and
    those of `builtin` and `func` may. `types` says what a type becomes, as a mapping or a function that gives None
    for no change. `cast(value, type)` gives the expression that stands where converted meets unconverted.

    A `partial` conversion leaves what it cannot convert, and makes no op that it could not convert in turn.
    """

    bind: type[BoundRule] = BoundRule
    """What calls the function of a rule. A subclass may have its own."""

    def __init__(
        self,
        *,
        legal: Sequence[str] = (),
        illegal: Sequence[str] = (),
        types: TypeRule | Mapping[Type, Type] | None = None,
        cast: Callable[[Value, Type], object] | None = None,
        partial: bool = False,
    ) -> None:
        if isinstance(legal, str) or isinstance(illegal, str) or not (legal or illegal):
            raise TypeError("a Conversion takes `legal` or `illegal`, each a list of dialects and ops")
        if both := [name for name in legal if name in illegal]:
            raise ValueError(f"'{both[0]}' is both legal and illegal")
        _require_known([*legal, *illegal])
        self.legal_dialects = [name for name in legal if "." not in name]
        self.types = types.get if isinstance(types, Mapping) else types
        self.cast = cast
        self.partial = partial
        self._unlisted = None if illegal else False
        self._legality: dict[str, bool | Callable[[Operation], object]] = {}
        self._legality |= dict.fromkeys(() if illegal else ("builtin", "func"), True)
        self._legality |= dict.fromkeys(legal, True) | dict.fromkeys(illegal, False)
        self._rules: dict[str, list[ConversionRule]] = {}

    def legal_if(self, *names: str) -> Callable[[Function], Function]:
        """Decorate a function that says whether one of these ops, or one of these dialects' ops, may stay."""
        _require_known(names)

        def declare(test: Function) -> Function:
            self._legality |= dict.fromkeys(names, test)
            return test

        return declare

    def rename(self, names: Mapping[str, str | OpExpression]) -> None:
        """Keep operands, attributes and regions. To add attributes, give `tf.WhileRegion(is_stateless=False)`."""
        for old, new in names.items():
            expression = new if isinstance(new, OpExpression) else OpExpression(new, (), {})
            _require_known([old, expression.name])
            self._rules.setdefault(old, []).append(Renaming(expression))

    def op(self, *names: str) -> Callable[[Function], Function]:
        """Decorate the rule for these ops, or for all the ops of a dialect. It is bound as a kernel is.

        Positional parameters are the converted operands. Keyword-only ones are attributes, or one of `node`,
        `regions`, `result_types`, `draft` and `build`. It returns an expression, a value or a list of them; or it
        raises `Decline`, before it has changed anything.
        """
        _require_known(names)

        def declare(function: Function) -> Function:
            rule = self.bind(function)
            for name in names:
                if "." in name and (spec := spec_for(name)).registered:
                    count = len(spec.operands)
                    if not any(port.variadic for port in spec.operands) and not rule.can_take(count):
                        raise TypeError(
                            f"the rule '{rule.__name__}' must take the {count} operands of '{name}', "
                            "and its attributes after a *"
                        )
                self._rules.setdefault(name, []).append(rule)
            return function

        return declare

    def add(self, name: str, pattern: Any, /) -> None:
        """For `@pattern(conversion)`."""
        if not isinstance(pattern, Pattern):
            raise TypeError("only a @pattern can be added: declare other rules with .op() or .rename()")
        self._rules.setdefault(name, []).append(pattern)

    def apply(self, *roots: Operation, check: Check | None = None, sweep: bool = True) -> None:
        """Convert these ops and all inside them, or raise one error that lists the illegal ops that are left.

        `check` sees each legal op that a rule would make, and may raise `Decline`. An op whose last user was converted
        is erased, unless `sweep` is false.
        """
        ConversionDriver(self, check, sweep).run(roots)

    def why_not(self, op: Operation, check: Check | None = None) -> list[str] | None:
        """Why each of the op's rules declines, or None if one applies. Nothing is changed."""
        return ConversionDriver(self, check).why_not(op, ())

    def legality(self, name: str) -> bool | Callable[[Operation], object] | None:
        """None for an op that is converted if it can be."""
        return self._legality.get(name, self._legality.get(name.partition(".")[0], self._unlisted))

    def rules_for(self, name: str) -> list[ConversionRule]:
        """Patterns first, as they may take several ops at once; then the op's rules, then its dialect's."""
        own = sorted(self._rules.get(name, ()), key=lambda rule: not isinstance(rule, Pattern))
        return [*own, *self._rules.get(name.partition(".")[0], ())]


def _require_known(names: Sequence[object]) -> None:
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"expected the name of an op or a dialect, but got {name!r}")
        # The ops of a dialect that nobody has declared may still be read, in generic form.
        if name.partition(".")[0] in DIALECTS and "." in name and not is_known_op(name):
            raise ValueError(f"'{name}' is no known op")
