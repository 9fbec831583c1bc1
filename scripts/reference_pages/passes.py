"""The passes of each dialect, from their docstrings, with what each does to its file in examples/passes.

An example may start with `// options: a=b`.
"""

from __future__ import annotations

import difflib
import io
import sys
from contextlib import chdir, redirect_stderr
from pathlib import Path

import tfx_opt
from reference_pages.markdown import table
from tfx_opt.ir import Diagnostic
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.pipeline.options import spell_options
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.pipeline.registry import Pass, find_pass, pass_names

ROOT = Path(__file__).resolve().parents[2]
INTRODUCTION = """\
# Passes

Give a pass as a flag, or in `--pass-pipeline`: see [Optimising a graph](../guide/optimise.md). Each link leads to its
options and an example. [Some of TensorFlow's passes are missing](../compatibility/missing.md#passes).
"""
LEGEND = """\
Each example is the pass's file in `examples/passes/`. Lines marked `-` are in the input only, and lines marked `+` in
the output only. [The list of all passes](../passes.md) has a line for each.
"""
CORE = "core"
CHANGE_LOCATIONS = ("quant-add-quantization-unit-loc", "strip-debuginfo", "tf-name-constants")
RUNS_ON = {"builtin.module": "the module", "func.func": "each function", "any": "the module or each function"}


def example(definition: Pass) -> list[str]:
    text = (ROOT / "examples/passes" / f"{definition.name}.mlir").read_text(encoding="utf-8")
    options = text.partition("\n")[0].removeprefix("// options:").strip() if text.startswith("// options:") else ""
    module = tfx_opt.parse(text, filename="example.mlir")
    with_locations = definition.name in CHANGE_LOCATIONS
    before, said = tfx_opt.to_text(module, debug_info=with_locations), list[Diagnostic]()
    with chdir(ROOT / "examples/passes"), handling_diagnostics(said.append), redirect_stderr(io.StringIO()) as printed:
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


def dialect_of(folder: str) -> str:
    return folder.split(".")[2] if folder.startswith("tfx_opt.dialects.") else CORE


def group_title(folder: str) -> str:
    name = folder.rpartition(".")[2]
    return {"tpu": "TPU", "passes": "General"}.get(name, name.replace("_", " ").capitalize())


def pages() -> dict[str, list[str]]:
    by_dialect: dict[str, dict[str, list[Pass]]] = {CORE: {}}
    for definition in map(find_pass, pass_names()):
        folder = definition.function.__module__.rpartition(".")[0]
        by_dialect.setdefault(dialect_of(folder), {}).setdefault(folder, []).append(definition)
    index = [INTRODUCTION]
    found = {"passes.md": index}
    for dialect, folders in by_dialect.items():
        title = "Passes for any dialect" if dialect == CORE else f"Passes for {dialect}"
        name = f"passes/{dialect}.md"
        found[name] = [f"# {title}", "", LEGEND]
        index += [f"## {title}", ""]
        for folder, definitions in sorted(folders.items()):
            rows = [(f"[{each.name}]({name}#{each.name})", each.summary) for each in definitions]
            index += table([group_title(folder), "What it does"], rows)
            found[name] += [f"## {group_title(folder)}", "", sys.modules[folder].__doc__ or "", ""]
            found[name] += [line for definition in definitions for line in section(definition)]
    return found
