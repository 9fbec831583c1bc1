"""What lasts from one call of a model to the next."""

from __future__ import annotations

from dataclasses import dataclass, field

from tfx_opt.interpreter.missing import MaybeValue
from tfx_opt.ir import Operation
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import Variable


@dataclass(eq=False)
class Session:
    state: RunState
    variables: dict[str, Variable] = field(default_factory=dict)
    """The named variables and global tensors, by their names as inputs."""
    is_initialized: bool = False
    folded: dict[Operation, list[MaybeValue]] = field(default_factory=dict)
    """The results of those of `Program.constant_calls` that have run."""
