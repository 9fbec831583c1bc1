"""What the page is given, as JSON. Most of it repeats from step to step, so it is kept in tables. See `model.js`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, TypeVar

from tfx_opt.ir import Type
from tfx_opt.ir.spelling import printable
from tfx_opt.ir.storage import quantization_of
from tfx_opt.ir.types import TokenType
from tfx_opt.tools.view.changes import NO_CHANGES, Changes
from tfx_opt.tools.view.forms import Form, spell_briefly, type_label
from tfx_opt.tools.view.hierarchy import Hierarchy
from tfx_opt.tools.view.layout import Sketch, lay_out
from tfx_opt.tools.view.sketches import calls_among, sketch_groups
from tfx_opt.tools.view.snapshot import Node

Json = dict[str, Any]
Item = TypeVar("Item", bound=Hashable)


class _Table(Generic[Item]):
    """Numbers each distinct item, and has a row for it."""

    def __init__(self, row_for: Callable[[Item], object] = lambda item: item) -> None:
        self.rows: list[object] = []
        self._numbers: dict[Item, int] = {}
        self._row_for = row_for

    def __call__(self, item: Item) -> int:
        if (number := self._numbers.get(item)) is None:
            number = self._numbers[item] = len(self.rows)
            self.rows.append(self._row_for(item))
        return number


class PageData:
    def __init__(self, fresh_ids: Iterator[int]) -> None:
        self._fresh_ids = fresh_ids
        self._group_ids: dict[Hashable, int] = {}
        self._texts = _Table[str](printable)
        self._types = _Table[Type](_type_row)
        self._forms = _Table[Form](self._form_row)
        self._layouts = _Table[Sketch](lay_out)
        self._nodes = _Table[Hashable]()
        self._groups = _Table[Hashable]()
        self._pictures = _Table[Hashable]()
        self._steps: list[Json] = []

    def add_step(self, name: str, nodes: list[Node] | None, changes: Changes | None) -> None:
        """Without `nodes` it has the last step's picture. Without `changes` it is no pass, but the input or output."""
        added, removed, changed, heirs = changes or NO_CHANGES
        self._steps.append(
            {
                "name": printable(name),
                "isPass": changes is not None,
                "picture": self._steps[-1]["picture"] if nodes is None else self._picture(nodes),
                "added": added,
                "removed": removed,
                "changed": [[id, *map(self._texts, details)] for id, details in changed.items()],
                "heirs": heirs,
            }
        )

    def as_json(self) -> Json:
        tables = {name.lstrip("_"): table.rows for name, table in vars(self).items() if isinstance(table, _Table)}
        return {**tables, "steps": self._steps}

    def _group_id(self, key: Hashable) -> int:
        if key not in self._group_ids:
            self._group_ids[key] = next(self._fresh_ids)
        return self._group_ids[key]

    def _picture(self, nodes: list[Node]) -> int:
        hierarchy = Hierarchy(nodes, self._group_id)
        groups = [
            (box.id, box.kind, self._texts(box.title), tuple([each.id for each in box.members]), self._layouts(sketch))
            for box, sketch in sketch_groups(hierarchy, nodes).items()
        ]
        calls = tuple([(caller.id, callee.id) for caller, callee in calls_among(nodes)])
        return self._pictures((tuple(map(self._node, nodes)), tuple(map(self._groups, groups)), calls))

    def _node(self, node: Node) -> int:
        text = self._texts
        inputs = tuple([(text(link), text(port), source.id, result) for link, port, source, result in node.inputs])
        references = tuple([(text(name), symbol.id) for name, symbol in node.references])
        return self._nodes((node.id, self._forms(node.form), text(node.name), node.line or 0, inputs, references))

    def _form_row(self, form: Form) -> Json:
        row: Json = {
            "op": printable(form.op),
            "kind": form.kind,
            "role": form.role,
            "notes": form.notes,
            "outputs": [[port, self._types(type)] for port, type in form.outputs],
            "attributes": [[self._texts(name), self._texts(detail.text)] for name, detail in form.attributes],
        }
        if tensor := form.tensor:
            spread = tensor.spread._asdict() if tensor.spread else None
            row["tensor"] = {"label": tensor.label, "bytes": tensor.bytes, "spread": spread}
        return row


def _type_row(type: Type) -> Json:
    row: Json = {"label": printable(type_label(type)), "text": printable(spell_briefly(type))}
    if isinstance(type, TokenType):
        row["isToken"] = True
    if meaning := quantization_of(type):
        scales = [meaning.scale] if isinstance(meaning.scale, int | float) else meaning.scale
        zeros = [meaning.zero_point] if isinstance(meaning.zero_point, int) else meaning.zero_point
        row["quantization"] = {
            "storage": str(meaning.storage),
            "axis": meaning.axis,
            "limits": meaning.limits,
            "scales": ", ".join([f"{scale:.7g}" for scale in scales]),
            "zeroPoints": ", ".join(map(str, zeros if len(set(zeros)) > 1 else zeros[:1])),
        }
    return row
