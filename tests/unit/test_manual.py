"""The manual's links, paths and imports lead somewhere, and its commands run."""

import ast
import re
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from commands import ENVIRONMENT, posix_only
from manual import ROOT, blocks, prose
from object_models import write_model
from saved_models import node, shape_text, signature, strings, write_saved_model

import tfx_opt
from tfx_opt.dialects.tf import protos

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
NOT_RUN_HERE = {
    "docs/extend/conversion.md": "rewrite/test_manual_pages.py",
    "docs/extend/patterns.md": "rewrite/test_manual_pages.py",
    "docs/extend/format.md": "formats/test_registry.py",
    "docs/extend/pass.md": "test_tutorial.py",
    "docs/extend/syntax.md": "text/test_declared_syntax.py",
    "docs/guide/python.md": "api/test_api.py",
    "docs/internals/bytecode.md": None,
    "docs/internals/shapes.md": None,
    "CONTRIBUTING.md": None,
}
"""The test that follows each of these pages, or None if the page shows only fragments of the package and its tests."""
NOT_RUN = re.compile(r"pip install|pytest |benchmarks/|scripts/")
"""CI runs the commands that install or test. The others measure, or compare with another runtime."""


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    """As GitHub makes them: a heading that comes again gets a number."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    slugs = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{number}" if number else slug for slug, count in slugs.items() for number in range(count)}


def links(page):
    """The file and the anchor of each relative link."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in targets]


def broken_links(page):
    found = list(links(page))
    known = {file: anchors(file) for file in {file for file, anchor in found if anchor and file.exists()}}
    return [
        f"{file.name}#{anchor}" for file, anchor in found if not file.exists() or (anchor and anchor not in known[file])
    ]


@each(PAGES)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`\n\n[1](#a-b) [`2`](page.md#c) [3](gone.md) [4](page.md) `f[0](x)`\n```sh\n# c\n```\n")
    assert broken_links(page) == ["page.md#c", "gone.md#"]


def test_the_readme_links_to_every_page():
    linked = {file for index in (PAGES[0], ROOT / "docs/reference/passes.md") for file, _ in links(index)}
    assert [page for page in PAGES[1:] if page not in linked] == []


@each(PAGES)
def test_paths_exist(page):
    paths = re.findall(r"[` ]((?:tfx_opt|scripts|benchmarks|examples|grammar|tests)/[\w./-]*?)\.?[`\s]", prose(page))
    assert [path for path in paths if "some-name" not in path and not (ROOT / path).exists()] == []


@each([page for page in PAGES if page.parent.name != "reference"])
def test_only_public_names_are_imported(page):
    statements = [
        statement
        for code in blocks(page, "python")
        for line in re.findall(r"^ *((?:from|import) tfx_opt(?:.*\([^)]*\)|.*))", code, re.MULTILINE)
        for statement in ast.parse(line).body
    ]
    names = [
        f"{statement.module}.{alias.name}" if isinstance(statement, ast.ImportFrom) else alias.name
        for statement in statements
        for alias in statement.names
    ]
    public = {"tfx_opt", *[f"tfx_opt.{name}" for name in tfx_opt.__all__]}
    assert [name for name in names if name not in public] == []


def write_users_files(folder):
    """What the guides take their reader to have: a SavedModel, a checkpoint, inputs, and a folder of lit tests."""
    floats, pair = "type: DT_FLOAT", f"shape {{ {shape_text([2])} }}"
    graph = (
        node("x", "Placeholder", dtype=floats, shape=pair)
        + node("w", "VarHandleOp", dtype=floats, shape=pair, shared_name='s: "w"')
        + node("read", "ReadVariableOp", "w", dtype=floats)
        + node("y", "Mul", "x", "read", T=floats)
        + node("prefix", "Placeholder", dtype="type: DT_STRING")
        + strings("names", ["w"])
        + strings("slices", [""])
        + node("stored", "RestoreV2", "prefix", "names", "slices", dtypes=f"list {{ {floats} }}")
        + node("restore", "AssignVariableOp", "w", "stored", dtype=floats)
    )
    model = folder / "model"
    write_saved_model(model, graph, signature("serving_default", {"x": "x:0"}, {"y": "y:0"}), {"w": [2, 3]})
    (meta_graph,) = protos.decode("SavedModel", (model / "saved_model.pb").read_bytes()).meta_graphs
    (folder / "model.ckpt-500.meta").write_bytes(protos.encode(meta_graph))
    for file in (model / "variables").iterdir():
        shutil.copy(file, folder / f"model.ckpt-500{file.suffix}")
    write_model(folder / "objects")
    np.savez(folder / "in.npz", x=[1.0, 2.0])

    (folder / "tests").mkdir()
    (folder / "tests/lit.cfg.py").write_text(blocks(ROOT / "docs/extend/pass.md", "python")[1])
    (folder / "tests/empty.mlir").write_text("// RUN: tfx-opt %s | FileCheck %s\n// CHECK: module\n")


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if line and not NOT_RUN.search(line)]


def is_run_here(page):
    is_written = page.relative_to(ROOT).parts[:2] != ("docs", "reference")
    has_code = commands(page) or blocks(page, "python")
    return is_written and has_code and page.relative_to(ROOT).as_posix() not in NOT_RUN_HERE


def test_other_tests_follow_the_pages_that_are_left_to_them():
    for page, test in NOT_RUN_HERE.items():
        assert test is None or (ROOT / page).stem in (ROOT / "tests/unit" / test).read_text(encoding="utf-8")


@posix_only
@each([page for page in PAGES if is_run_here(page)])
def test_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    write_users_files(tmp_path)

    def output_of(command, status=0):
        run = subprocess.run(
            command, cwd=tmp_path, env=ENVIRONMENT, input="", capture_output=True, text=True, timeout=300
        )
        assert run.returncode == status, f"{command[-1]}\n{run.stdout}{run.stderr}"
        return run.stdout + run.stderr

    printed = [
        output_of(["bash", "-o", "pipefail", "-c", line], line.endswith("exits with 1")) for line in commands(page)
    ]
    output_of([sys.executable, "-c", "\n".join(blocks(page, "python"))])
    for shown in [block for block in blocks(page, "") if block.startswith("read  examples/")]:
        assert without_figures(shown) in map(without_figures, printed)


def without_figures(summary):
    """Sizes and errors move with the last bit of a float."""
    return re.sub(r"\d+\.\d+ +", "", summary)
