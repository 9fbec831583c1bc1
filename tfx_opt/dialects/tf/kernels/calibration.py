"""The ops by which TensorFlow's quantizer watches a model run."""

import numpy as np

from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.errors import require

_MOST_BINS = 1 << 20


@kernel("tf.CustomAggregator", folds=Folds.NEVER)
def aggregate(x: Array, *, num_bins: int) -> tuple[Array, Array, Array, Array]:
    """The operand, its extremes, and a histogram. Its bins are a power of two wide, and start at a multiple of that."""
    require(0 <= num_bins <= _MOST_BINS, f"cannot have {num_bins} bins")
    low, high = x.min(initial=np.inf), x.max(initial=-np.inf)
    counts = np.zeros(num_bins, np.int64)
    if num_bins and -np.inf < low < high < np.inf:
        width = 2 ** np.ceil(np.log2((float(high) - float(low)) / num_bins))
        bins = np.floor(x.astype(np.float64) / width) - np.floor(float(low) / width)
        counts += np.bincount(np.minimum(bins, num_bins - 1).astype(np.int64).reshape(-1), minlength=num_bins)
    else:
        counts[:1] = x.size
    return x, np.asarray(low), np.asarray(high), counts


@kernel("tf.DumpTensor", folds=Folds.NEVER)
def dump(x: RunValue) -> None:
    """The interpreter writes no files."""
