"""The sound inputs that are damaged."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

from tfx_opt.ir.locations import Source
from tfx_opt.text.sources import split

ROOT = Path(__file__).resolve().parents[2]


def corpus(places: list[Path], suffix: str = ".mlir") -> list[bytes]:
    """Each chunk of each test under the places, without its comments."""
    paths = [path for place in places for path in [place, *sorted(place.rglob("*"))] if path.suffix == suffix]
    return list(dict.fromkeys(chunk for path in paths if "Output" not in path.parts for chunk in _chunks(path)))


@cache
def _chunks(path: Path) -> list[bytes]:
    chunks = split(Source(path.read_text(encoding="utf-8")))
    return [re.sub(r"(?m)^\s*(//|# ).*\n", "", chunk.text).encode() for chunk in chunks]


def favouring_small(rng: random.Random, seeds: list[bytes]) -> Iterator[bytes]:
    """Random picks. A large seed is slow, and its one damaged place is no likelier to find a fault."""
    weights = list(accumulate((len(seed) + 300) ** -2 for seed in seeds))
    while seeds:
        yield rng.choices(seeds, cum_weights=weights)[0]
