"""XLA's padding, which also goes between elements, and may be negative."""

from tfx_opt.numerics.arrays import Array, Ints, splat, writable
from tfx_opt.numerics.errors import require


def dynamic_pad(x: Array, value: Array, lows: Ints, highs: Ints, interiors: Ints) -> Array:
    """A negative amount at an edge removes elements."""
    require(min(interiors, default=0) >= 0, "needs interior paddings that are not negative")
    if not any((*lows, *highs, *interiors)):
        return x
    shape, sources, targets = [], [], []
    for size, low, high, interior in zip(x.shape, lows, highs, interiors, strict=True):
        step = interior + 1
        padded = low + size + max(size - 1, 0) * interior + high
        first = max(-(low // step), 0)
        count = max(min(size, -((low - padded) // step)) - first, 0)
        shape.append(padded)
        sources.append(slice(first, first + count))
        targets.append(slice(low + first * step, low + (first + count) * step, step))
    result = writable(splat(value, shape, x.dtype))
    result[*targets] = x[*sources]
    return result


def pad_and_dilate(x: Array, value: Array, padding: Array | None, dilations: Ints = ()) -> Array:
    none = (0,) * x.ndim
    lows, highs = (none, none) if padding is None else map(tuple, padding.reshape(-1, 2).T.tolist())
    interiors = tuple([dilation - 1 for dilation in dilations]) or none
    # Where the edges take away more than there is, no window fits.
    least = [-(low + size + max(size - 1, 0) * gap) for low, size, gap in zip(lows, x.shape, interiors)]
    return dynamic_pad(x, value, lows, tuple(map(max, highs, least)), interiors)
