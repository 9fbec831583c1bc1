"""Takes snapshots of a module as a pipeline runs, and writes them into the page as JSON."""

from __future__ import annotations

import html
import json
from pathlib import Path
from typing import Any

from tfx_opt.analysis.nodes import describe, line_of, payload, place_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.spelling import Speller, printable
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Nest, Step
from tfx_opt.tools.diff import Change, compare
from tfx_opt.tools.view.hierarchy import Box, Hierarchy
from tfx_opt.tools.view.layout import Layout, Sketch, lay_out

Json = dict[str, Any]
_LONGEST_LABEL = 28
_LONGEST_DETAIL = 400
_MOST_REMOVED = 200


def render_page(module: Module, title: str, pipeline: Nest | None = None) -> str:
    """The page for `module`, and for what each pass of `pipeline` makes of it. This changes the module."""
    recorder = _Recorder(module)
    if pipeline is not None:
        PassManager(pipeline, [recorder]).run(module)
    layouts = lay_out(sketch for picture in recorder.pictures for sketch in picture.sketches.values())
    data = {
        "steps": recorder.steps,
        "pictures": [picture.finish(layouts) for picture in recorder.pictures],
        "texts": list(recorder.texts),
    }
    # With no "<" in it, nothing in the data can end its script element.
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    style, body, script = (
        Path(__file__).with_name(f"page.{kind}").read_text("utf-8") for kind in ("css", "html", "js")
    )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src 'unsafe-inline'; "
        f"style-src 'unsafe-inline'\">\n<title>{html.escape(printable(title))}</title>\n"
        f"<style>\n{style}</style>\n{body}"
        f'<script id="data" type="application/json">{embedded}</script>\n<script>\n{script}</script>\n</html>\n'
    )


class _Texts(dict[str, int]):
    """Numbers each distinct string, since most repeat thousands of times."""

    def number(self, text: str) -> int:
        return self.setdefault(printable(text[:_LONGEST_DETAIL]), len(self))


class _Recorder(Instrumentation):
    needs_sweeps = True

    def __init__(self, module: Module) -> None:
        self.texts = _Texts()
        self.pictures = [_Picture(module, [], self.texts)]
        self.steps: list[Json] = [{"name": "input", "picture": 0, "changed": False, "removed": [], "counts": ""}]
        self._before = module

    def before_pipeline(self, module: Operation) -> None:
        self._remember(module)

    def _remember(self, module: Operation) -> None:
        assert isinstance(module, Module)
        self._before = module.clone()

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        assert isinstance(module, Module)
        changes = compare(self._before, module) if changed else []
        if changes:
            self.pictures.append(_Picture(module, changes, self.texts))
            self._remember(module)
        kinds = [change.kind for change in changes]
        removed = [change.before for change in changes if change.before and change.after is None]
        self.steps.append(
            {
                "name": step.name,
                "picture": len(self.pictures) - 1,
                "changed": bool(changes),
                "removed": [printable(describe(place_of(node))) for node in removed[:_MOST_REMOVED]],
                "counts": ", ".join(f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds))) or "no change",
            }
        )


class _Picture:
    """One state of the module. Boxes are numbered in pre-order, and hold their texts by number."""

    def __init__(self, module: Operation, changes: list[Change], texts: _Texts) -> None:
        hierarchy = Hierarchy(module)
        self._texts, self._show = texts, Speller(elide_above=16)
        self._changes: dict[Operation | Value | None, Change] = {
            change.after: change for change in changes if change.after
        }
        self._numbers = {box: number for number, box in enumerate(hierarchy.root.walk())}
        self._parents = {member: box for box in self._numbers for member in box.members}
        self._boxes = [self._describe(box) for box in self._numbers]
        self._edges = [[self._numbers[a], self._numbers[b], int(is_control)] for a, b, is_control in hierarchy.edges]
        self._links: dict[Box, dict[tuple[int, int], bool]] = {box: {} for box in self._numbers if box.members}
        seats = {member: seat for box in self._links for seat, member in enumerate(box.members)}
        for producer, consumer, is_control in hierarchy.edges:
            # An edge is drawn in the innermost group that holds both its ends.
            for tail, head in zip(self._path(producer), self._path(consumer)):
                if tail is not head:
                    links, key = self._links[self._parents[tail]], (seats[tail], seats[head])
                    links[key] = links.get(key, True) and is_control
                    break
        self.sketches = {
            box: Sketch(tuple([tuple(self._boxes[self._numbers[m]]["size"]) for m in box.members]), tuple(links))
            for box, links in self._links.items()
        }

    def _path(self, box: Box) -> list[Box]:
        path = [box]
        while path[-1] in self._parents:
            path.append(self._parents[path[-1]])
        return path[::-1]

    def _describe(self, box: Box) -> Json:
        labels = [_shorten(box.title), _shorten(box.name.rpartition("/")[2])]
        described: Json = {
            "kind": box.kind,
            "parent": self._numbers[self._parents[box]] if box in self._parents else -1,
            "texts": [self._texts.number(text) for text in (*labels, box.title, box.name)],
            "size": [
                max(7 * max(map(len, labels)) + 24, 100 if box.members else 0),
                40 if box.members or box.name else 26,
            ],
            "details": [self._texts.number(line) for line in self._details(box.subject)],
        }
        if isinstance(box.subject, Operation) and (line := line_of(box.subject)):
            described["line"] = line
        # When an island comes or goes, all its ops move, and marking each would hide the real changes.
        if (change := self._changes.get(box.subject)) and change.details != ["different position"]:
            described["mark"] = change.kind
            described["details"] += [self._texts.number(f"changed: {text}") for text in change.details]
        return described

    def _details(self, subject: Operation | Value | None) -> list[str]:
        if not isinstance(subject, Operation):
            return [] if subject is None else [f"type: {self._show(subject.type)}"]
        results = [f"result {v.index}: {self._show(v.type)}" for v in subject.results[:20] if v.type is not CONTROL]
        return results + [f"{name}: {self._show(value)}" for name, value in sorted(payload(subject).attributes.items())]

    def finish(self, layouts: dict[Sketch, Layout]) -> Json:
        for group, sketch in self.sketches.items():
            layout = layouts[sketch]
            for member, centre in zip(group.members, layout.centres):
                self._boxes[self._numbers[member]]["centre"] = centre
            self._boxes[self._numbers[group]]["links"] = [
                [*ends, int(is_control), layout.curves.get(ends, [])] for ends, is_control in self._links[group].items()
            ]
        return {"boxes": self._boxes, "edges": self._edges}


def _shorten(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _LONGEST_LABEL else "…" + text[1 - _LONGEST_LABEL :]
