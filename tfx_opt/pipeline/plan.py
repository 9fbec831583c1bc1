"""A pipeline as a tree of steps, read from and written as `builtin.module(a,func.func(b{x=1}))`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.options import outside_quotes, parse_options, spell_options
from tfx_opt.pipeline.registry import ANY, FUNCTION, MODULE, OptionValue, Pass, find_pass

MAX_NESTING = 32
MAX_PIPELINE_TEXT = 100_000
_OLD_ANCHORS = {"module": MODULE, "func": FUNCTION, "builtin.func": FUNCTION}
_NAME = re.compile(r"\s*([^\s(){},]*)\s*")


class Step(NamedTuple):
    """A pass, with the options that the pipeline gave it."""

    definition: Pass
    options: dict[str, OptionValue]
    pipelines: tuple[str, ...] = ()
    """The named pipelines that it is a part of."""

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def keywords(self) -> dict[str, OptionValue]:
        return {self.definition.parameter_for(key): value for key, value in self.options.items()}

    def __str__(self) -> str:
        options = spell_options(self.options, self.definition.defaults)
        return f"{self.name}{{{options}}}" if options else self.name


class Nest(NamedTuple):
    """Steps to run on each op named `anchor` directly inside the enclosing nest's op."""

    anchor: str
    items: list[Step | Nest]

    def add(self, name: str, options: str = "", *, auto_nest: bool = True, pipelines: tuple[str, ...] = ()) -> None:
        """Append a pass or a named pipeline. With `auto_nest`, a function pass gets its own `func.func(...)`."""
        definition = find_pass(name)
        step = Step(definition, parse_options(definition, options), pipelines)
        if definition.anchor is None:
            _PipelineText(definition.function(**step.keywords), auto_nest=True, pipelines=(*pipelines, name)).read_all(
                self
            )
        elif ANY in (definition.anchor, self.anchor) or definition.anchor == self.anchor:
            self.items.append(step)
        elif auto_nest and (self.anchor, definition.anchor) == (MODULE, FUNCTION):
            self.items.append(Nest(FUNCTION, [step]))
        else:
            fix = f"write func.func({name})" if definition.anchor == FUNCTION else f"move it out of {self.anchor}(...)"
            raise PipelineError(f"the pass '{name}' runs on '{definition.anchor}', not on '{self.anchor}': {fix}")

    def steps(self) -> Iterator[Step]:
        for item in self.items:
            yield from item.steps() if isinstance(item, Nest) else [item]

    def merged(self) -> Nest:
        """With neighbouring nests joined, so that each function goes through all their passes at once."""
        items: list[Step | Nest] = []
        for item in self.items:
            previous = items[-1] if items else None
            if isinstance(item, Nest) and isinstance(previous, Nest) and previous.anchor == item.anchor:
                previous.items.extend(item.items)
            else:
                items.append(Nest(item.anchor, list(item.items)) if isinstance(item, Nest) else item)
        return Nest(self.anchor, [item.merged() if isinstance(item, Nest) else item for item in items])

    def sweeps(self) -> Iterator[Nest]:
        """One pipeline for each step, nested as the step is."""
        for item in self.items:
            for part in item.sweeps() if isinstance(item, Nest) else [item]:
                yield Nest(self.anchor, [part])

    def outline(self, indent: str = "") -> str:
        """The pipeline with one step to a line."""
        inner = indent + "  "
        lines = [inner + (item.outline(inner) if isinstance(item, Nest) else str(item)) for item in self.items]
        return f"{self.anchor}(\n" + ",\n".join(lines) + f"\n{indent})"

    def __str__(self) -> str:
        return f"{self.anchor}({','.join(map(str, self.items))})"


def parse_pipeline(text: str, *, auto_nest: bool = True) -> Nest:
    """Read a pipeline. The outer `builtin.module(...)` may be left out, and with `auto_nest` `func.func(...)` too."""
    if len(text) > MAX_PIPELINE_TEXT:
        raise PipelineError(f"the pipeline is longer than the limit of {MAX_PIPELINE_TEXT} characters")
    outer = Nest(MODULE, [])
    _PipelineText(text, auto_nest).read_all(outer)
    if len(outer.items) == 1 and isinstance(root := outer.items[0], Nest) and root.anchor in (MODULE, ANY):
        return root
    return outer


class _PipelineText:
    def __init__(self, text: str, auto_nest: bool, pipelines: tuple[str, ...] = ()) -> None:
        self.text = text
        self.pipelines = pipelines
        self.auto_nest = auto_nest
        self.position = 0

    def read_all(self, into: Nest) -> None:
        self._read_list(into, depth=0)
        if self.position < len(self.text):
            raise self._error("expected ',' or the end of the pipeline")

    def _read_list(self, into: Nest, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self._error("the pipeline is nested too deeply")
        while name := self._read_name():
            if self._take("("):
                into.items.append(nest := Nest(_OLD_ANCHORS.get(name, name), []))
                self._read_list(nest, depth + 1)
                if not self._take(")"):
                    raise self._error("expected ',' or ')'")
            else:
                into.add(name, self._read_options(), auto_nest=self.auto_nest or not depth, pipelines=self.pipelines)
            if not self._take(","):
                return

    def _read_name(self) -> str:
        match = _NAME.match(self.text, self.position)
        assert match is not None
        self.position = match.end()
        return match[1]

    def _read_options(self) -> str:
        start = self.position
        if not self.text.startswith("{", start):
            return ""
        end = next((position for position, depth in outside_quotes(self.text, start) if not depth), None)
        if end is None:
            raise self._error("missing closing '}' while processing pass options")
        self.position = end + 1
        return self.text[start + 1 : end]

    def _take(self, sign: str) -> bool:
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        found = self.text.startswith(sign, self.position)
        self.position += found
        return found

    def _error(self, problem: str) -> PipelineError:
        rest = self.text[self.position :][:40]
        return PipelineError(f"{problem} at {f'{rest!r} in' if rest else 'the end of'} the pipeline")
