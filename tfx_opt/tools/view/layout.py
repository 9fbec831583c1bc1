"""Has Graphviz lay out each group on its own, with the groups inside it folded."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

_POINTS = 72
_HEADER = (
    'digraph{graph[nodesep=.25,ranksep=.4,nslimit=3,mclimit=.3];node[shape=box,fixedsize=true,label=""];edge[dir=none];'
)


class GraphvizError(Exception):
    pass


class Sketch(NamedTuple):
    """A graph to lay out. Graphviz is given only these numbers, and none of the user's text."""

    sizes: tuple[tuple[int, int], ...]
    edges: tuple[tuple[int, int], ...]


class Layout(NamedTuple):
    """In points, with y downwards."""

    centres: list[tuple[int, int]]
    curves: dict[tuple[int, int], list[int]]
    """Each edge's Bézier control points, as x, y, x, y, ..."""


def lay_out(sketches: Iterable[Sketch]) -> dict[Sketch, Layout]:
    distinct = list(dict.fromkeys(sketches))
    workers = min(os.cpu_count() or 1, len(distinct)) or 1
    batches = [distinct[start::workers] for start in range(workers)]
    with ThreadPoolExecutor(workers) as pool:
        return {sketch: layout for pairs in map(zip, batches, pool.map(_run_dot, batches)) for sketch, layout in pairs}


def _run_dot(sketches: list[Sketch]) -> list[Layout]:
    if (dot := shutil.which("dot")) is None:
        raise GraphvizError("the page is laid out by Graphviz, and its `dot` is not on PATH: install graphviz")
    done = subprocess.run(
        [dot, "-Tplain"], input="".join(map(_dot, sketches)), capture_output=True, text=True, check=False
    )
    layouts = [_read(text) for text in done.stdout.split("stop\n")[:-1]]
    if len(layouts) != len(sketches):
        raise GraphvizError(f"Graphviz failed: {done.stderr.strip()}")
    return layouts


def _dot(sketch: Sketch) -> str:
    nodes = [f"{i}[width={w / _POINTS:.3f},height={h / _POINTS:.3f}];" for i, (w, h) in enumerate(sketch.sizes)]
    return "".join([_HEADER, *nodes, *[f"{tail}->{head};" for tail, head in sketch.edges], "}\n"])


def _read(text: str) -> Layout:
    (_, _, _, height), *rows = [line.split() for line in text.replace("\\\n", "").splitlines()]

    def point(x: str, y: str) -> tuple[int, int]:
        return round(float(x) * _POINTS), round((float(height) - float(y)) * _POINTS)

    centres = {int(row[1]): point(row[2], row[3]) for row in rows if row[0] == "node"}
    curves = {
        (int(row[1]), int(row[2])): [value for i in range(int(row[3])) for value in point(*row[4 + 2 * i : 6 + 2 * i])]
        for row in rows
        if row[0] == "edge"
    }
    return Layout([centres[index] for index in sorted(centres)], curves)
