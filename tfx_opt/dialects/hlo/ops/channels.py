"""The channels by which XLA pairs the two ends of a transfer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from tfx_opt.ir import Operation

BETWEEN_DEVICES, TO_HOST, FROM_HOST = 1, 2, 3
"""The types of a `ChannelHandle`."""


def free_channels(root: Operation, first: int) -> Iterator[int]:
    """The numbers from `first` on that no op inside `root` has now."""
    taken = {getattr(op.attributes.get("channel_handle"), "handle", None) for op in root.walk()}
    return (number for number in count(first) if number not in taken)
