"""Write docs/passes.md from the passes' docstrings, with what each does to its file in examples/passes.

An example may start with `// options: a=b`. With --check, only say whether the page is up to date.
"""

from __future__ import annotations

import difflib
import io
import sys
from contextlib import redirect_stderr
from pathlib import Path

import tfx_opt
from tfx_opt.ir import Diagnostic
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.pipeline.options import spell_options
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.pipeline.registry import Pass, find_pass, pass_names

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/passes.md"
INTRODUCTION = """\
# Passes

`scripts/generate_pass_manual.py` writes this page from the passes' docstrings, by running each on its
file in `examples/passes/`. Lines marked `-` are in the input only, and lines marked `+` in the output only.
"""
RUNS_ON = {"builtin.module": "the module", "func.func": "each function", "any": "the module or each function"}


def example(definition: Pass) -> list[str]:
    text = (ROOT / "examples/passes" / f"{definition.name}.mlir").read_text(encoding="utf-8")
    options = text.partition("\n")[0].removeprefix("// options:").strip() if text.startswith("// options:") else ""
    module = tfx_opt.parse(text, filename="example.mlir")
    with_locations = "debuginfo" in definition.name
    before, said = tfx_opt.to_text(module, debug_info=with_locations), list[Diagnostic]()
    with handling_diagnostics(said.append), redirect_stderr(io.StringIO()) as printed:
        try:
            tfx_opt.run_pipeline(module, f"{definition.name}{{{options}}}")
            after = tfx_opt.to_text(module, debug_info=with_locations)
        except tfx_opt.DiagnosticError as error:
            after, said = before, said + error.diagnostics
    if after == before and not said and not printed.getvalue():
        sys.exit(f"{definition.name} does nothing to its example")
    lines = [*([f"With `{options}`:", ""] if options else []), "```diff", *changes(before, after), "```"]
    messages = [f"{diagnostic.severity}: {diagnostic.message}" for diagnostic in said] + printed.getvalue().splitlines()
    return lines + (["", "On stderr:", "", "```", *messages, "```"] if messages else [])


def changes(before: str, after: str) -> list[str]:
    old, new, lines = before.splitlines(), after.splitlines(), []
    for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        lines += [f"{' ' if kind == 'equal' else '-'} {line}".rstrip() for line in old[old_start:old_end]]
        lines += [f"+ {line}" for line in new[new_start:new_end] if kind != "equal"]
    return lines


def section(definition: Pass) -> list[str]:
    if definition.anchor is None:
        facts = f"A pipeline of {', '.join(f'`{step.name}`' for step in parse_pipeline(definition.name).steps())}."
    else:
        facts = f"Runs on {RUNS_ON[definition.anchor]}."
    if definition.defaults:
        options = [f"`{spell_options({}, {key: value}) or f'{key}='}`" for key, value in definition.defaults.items()]
        facts += f" Options, with their defaults: {', '.join(options)}."
    return [f"### {definition.name}", "", definition.description, "", facts, "", *example(definition), ""]


def page() -> str:
    by_folder: dict[str, list[Pass]] = {}
    for definition in map(find_pass, pass_names()):
        by_folder.setdefault(definition.function.__module__.rpartition(".")[0], []).append(definition)
    index, body = ["| Group | Passes |", "|---|---|"], []
    for folder, definitions in sorted(by_folder.items()):
        title = (
            folder.rpartition(".")[2].replace("_", " ").capitalize().replace("Tpu", "TPU").replace("Passes", "Generic")
        )
        index.append(f"| {title} | {', '.join(f'[{each.name}](#{each.name})' for each in definitions)} |")
        body += [f"## {title}", "", sys.modules[folder].__doc__ or "", ""]
        body += [line for definition in definitions for line in section(definition)]
    return "\n".join([INTRODUCTION, *index, "", *body])


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        sys.exit(f"{PAGE.name} is out of date: run {Path(__file__).name}")
