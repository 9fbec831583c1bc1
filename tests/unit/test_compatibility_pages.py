"""The pages of what is missing, of differences and of hazards agree with the code."""

import ast
import re
import subprocess
import sys
from collections import Counter
from difflib import SequenceMatcher
from fnmatch import filter as matching
from itertools import pairwise

import pytest
from manual import ROOT, spans, tables

from tfx_opt.dialects.hlo.rules.legalizer import LEGALIZE
from tfx_opt.dialects.tf.ops.table import TABLE
from tfx_opt.interpreter.extension import HANDLERS
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.interfaces import Effects
from tfx_opt.kernels import KERNELS
from tfx_opt.pipeline.registry import pass_names
from tfx_opt.pipeline.unknown_names import passes_by_owner

MISSING, DIFFERENCES, HAZARDS = [
    ROOT / f"docs/compatibility/{name}.md" for name in ("missing", "differences", "hazards")
]


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def test_the_table_of_missing_passes_is_up_to_date():
    command = [sys.executable, ROOT / "scripts/generate_missing_passes.py", "--check"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def test_each_missing_pass_has_one_owner_and_is_not_here():
    assert all(passes_by_owner().values())
    assert repeated([*pass_names(), *[name for names in passes_by_owner().values() for name in names]]) == []


def runs(op):
    return op in KERNELS or op in HANDLERS or bool(spec_for(op).kinds - {Effects})


def is_lowered(op):
    """The rule `sized_by_data` only words the refusal."""
    return any(getattr(rule, "__name__", None) != "sized_by_data" for rule in LEGALIZE.rules_for(op))


@pytest.mark.parametrize(("heading", "has"), [("No kernel for", runs), ("No lowering for", is_lowered)])
def test_what_an_op_is_said_to_lack_it_lacks(heading, has):
    assert has("tf.Relu")
    names = [name for _, examples in tables(MISSING)[heading] for name in spans(examples)]
    ops = {name: matching(TABLE.names(), f"tf.{name}") for name in names}
    assert [name for name in names if not ops[name]] == []
    assert [op for name in names for op in ops[name] if has(op)] == []


@pytest.mark.parametrize(("page", "heading"), [(DIFFERENCES, "Area"), (HAZARDS, "Where")])
def test_each_row_is_whole_and_is_there_once(page, heading):
    """A merge by union leaves both wordings of a row that was edited, one after the other."""
    rows = tables(page)[heading]
    assert [row for row in rows if len(row) != 5 or not all(row[1:4])] == []
    assert repeated([row[0] for row in rows if row[0].startswith("**")]) == []
    assert repeated([row[1] for row in rows]) == []
    texts = [" ".join(row[1:4]).split() for row in rows]
    assert [(a, b) for a, b in pairwise(texts) if SequenceMatcher(None, a, b).ratio() > 0.8] == []


def test_the_test_of_a_difference_is_there_and_runs_its_pass():
    rows = [row for row in tables(DIFFERENCES)["Area"] if row[-1]]
    assert rows
    for _, case, *_, link in rows:
        function, path = re.fullmatch(r"\[`(\w+)`\]\((.+)\)", link).groups()
        text = (DIFFERENCES.parent / path).read_text(encoding="utf-8")
        assert re.search(rf"^ *func.func (public )?@{function}\(", text, re.MULTILINE), link
        passes = set(spans(case)) & set(pass_names())
        runs = "".join(re.findall(r"// (?:RUN|DEFINE):.*", text))
        assert not passes or any(name in runs for name in passes), link


def test_the_readme_and_the_table_of_suites_have_the_same_total():
    *suites, total = [row[-1] for row in tables(MISSING.with_name("results.md"))["Suite"]]
    passed, cases = [sum(map(int, column)) for column in zip(*[suite.split(" of ") for suite in suites])]
    assert total == f"{passed:,} of {cases:,}"
    assert f"{passed:,} of the {cases:,} cases" in (ROOT / "README.md").read_text(encoding="utf-8")


def messages_in(expression, module):
    """The texts that an expression can give, with `{}` for what is filled in."""
    match expression:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return ["".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)]
        case ast.IfExp(_, then, otherwise):
            return messages_in(then, module) + messages_in(otherwise, module)
        case ast.Name(name):
            settings = [n for n in ast.walk(module) if isinstance(n, ast.Assign) and ast.unparse(n.targets[0]) == name]
            last = max([n for n in settings if n.lineno <= expression.lineno], key=lambda n: n.lineno, default=None)
            return messages_in(last.value, module) if last else []
        case ast.Call(ast.Name(name)):
            functions = [n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == name]
            returns = [n for function in functions for n in ast.walk(function) if isinstance(n, ast.Return)]
            return [text for each in returns for text in messages_in(each.value, module)]
    return []


def warnings_of_hazards():
    """The message of each call of `take_hazard`. One call passes on that of a `Fusion`."""
    for path in sorted((ROOT / "tfx_opt").rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        if "take_hazard(" not in text and "Fusion(" not in text:
            continue
        module = ast.parse(text)
        for call in ast.walk(module):
            match call:
                case ast.Call(ast.Name("take_hazard"), [_, ast.Attribute(_, "hazard")]):
                    pass
                case ast.Call(ast.Name("take_hazard" | "Fusion"), [_, message, *_]):
                    yield from messages_in(message, module) or [f"no message is found at {path}:{call.lineno}"]


def test_each_hazard_has_a_row_and_each_row_a_hazard():
    warnings = set(warnings_of_hazards())
    quotes = [re.findall(r'"(.+?)"', row[-1]) for row in tables(HAZARDS)["Where"]]
    assert all(quotes)
    quoted = {words for row in quotes for words in row}
    assert [warning for warning in warnings if not any(words in warning for words in quoted)] == []
    assert [words for words in quoted if not any(words in warning for warning in warnings)] == []
