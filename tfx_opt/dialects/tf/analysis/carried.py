"""What can be asked of an op that carries a program in another dialect. That dialect answers, once it is asked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfx_opt.ir import Operation, Type, Value
from tfx_opt.support.registry import Registry


class CarriedProgram(NamedTuple):
    module: Callable[[Operation], Operation | None]
    """A fresh copy, if it can be read."""
    result_types: Callable[[Operation, bool], Sequence[Type]]
    """For the op's operands as they are. If the flag is set, the op keeps the program that was refined for them."""
    unchanged_results: Callable[[Operation], dict[Value, Value]]
    """The results that are only one of the op's operands, each with that operand."""


CARRIED_PROGRAMS = Registry[CarriedProgram]("carried-program")
"""By op."""
