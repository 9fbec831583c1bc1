"""Random numbers. An op that has a seed draws what TFLite draws."""

import math
from collections.abc import Callable

from tfx_opt.ir import Operation
from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.philox import Philox

_FLOATS_PER_BLOCK = 4


def _define(name: str, distribution: Callable[[Philox, Ints, DType], Array]) -> None:
    @kernel(name, folds=Folds.NEVER)
    def draw(
        shape: Ints, *, seed: int = 0, seed2: int = 0, result_dtype: DType, node: Operation, state: RunState
    ) -> Array:
        """Each op with a seed has a stream of its own. The others share that of the run."""
        is_seeded = seed or seed2
        start = Philox(seed, seed2 << 64) if is_seeded else Philox.scrambled(state.seed, 0)
        stream = node if is_seeded else (0, 0)
        drawn = state.random_draws[stream]
        if state.advance_random:
            state.random_draws[stream] += -(-math.prod(shape) // _FLOATS_PER_BLOCK)
        return distribution(Philox(start.key, start.counter + drawn), shape, result_dtype)


_define("tfl.random_uniform", Philox.uniform)
_define("tfl.random_standard_normal", Philox.normal)
