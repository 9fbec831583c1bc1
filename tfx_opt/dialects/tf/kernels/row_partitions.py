"""Row splits, which say where each row of a ragged tensor starts and where the last one ends."""

from collections.abc import Sequence

import numpy as np

from tfx_opt.numerics.arrays import Array, check_rank, check_size
from tfx_opt.numerics.errors import require


def splits_of(lengths: Sequence[int] | Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def check_splits(splits: Array, count: int) -> None:
    check_rank(splits, 1, "row splits")
    is_valid = splits.size and splits[0] == 0 and splits[-1] == count and (np.diff(splits) >= 0).all()
    require(is_valid, f"needs row splits that rise from 0 to {count}")


def check_nested_splits(nested: Sequence[Array], count: int) -> None:
    """The outermost come first, and each divides the rows of the next."""
    require(nested, "needs row splits")
    for splits in reversed(nested):
        check_splits(splits, count)
        count = len(splits) - 1


def rows_and_columns(splits: Array) -> tuple[Array, Array]:
    """The place of each value."""
    check_size([splits[-1]])
    rows = np.repeat(np.arange(len(splits) - 1), np.diff(splits))
    return rows, np.arange(len(rows)) - splits[rows]


def to_sparse(nested: Sequence[Array]) -> tuple[Array, Array]:
    """The indices of the values, and the shape that just holds them."""
    indices = np.arange(len(nested[0]) - 1)[:, None]
    for splits in nested:
        rows, columns = rows_and_columns(splits)
        indices = np.column_stack([indices[rows], columns])
    return indices, np.array([len(nested[0]) - 1, *[np.diff(splits).max(initial=0) for splits in nested]])
