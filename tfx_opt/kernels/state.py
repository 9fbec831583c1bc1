"""What the kernels of one run share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.arrays import DEFAULT_MAX_ELEMENTS


@dataclass(eq=False)
class RunState:
    seed: int = 0
    """Seeds the random ops that have no seed of their own."""
    advance_random: bool = True
    """If False, every random op draws from the start of its stream, so their order cannot matter."""
    max_elements: int = DEFAULT_MAX_ELEMENTS
    """No larger array is made. A splat may be larger, as long as no kernel has to expand it."""
    variables: dict[Hashable, Variable] = field(default_factory=dict)
    """What outlasts a call, by keys that its dialect chooses."""
    printed: list[str] = field(default_factory=list)
    """What the print ops wrote, with their line ends."""
    random_draws: Counter[Hashable] = field(default_factory=Counter)
    """How far each random stream has been read."""
    may_read: Callable[[str], bool] | None = None
    """Which files a kernel may open. None is any, for a caller who gives the operands itself."""

    def variable(self, container: str, name: str, is_reference: bool = False) -> Variable:
        """The variable of that name, uninitialized if it is new."""
        return self.variables.setdefault((container, name), Variable(None, name, is_reference))
