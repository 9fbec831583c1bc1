"""The manual's links, paths and imports lead somewhere, and its commands run."""

import ast
import re
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest
from commands import ENVIRONMENT, posix_only
from manual import ROOT, blocks, prose
from object_models import write_model
from saved_models import node, shape_text, signature, strings, write_saved_model

import tfx_opt
from tfx_opt.dialects.tf import protos

GUIDES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guide/*.md"))]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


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


def test_every_page_is_linked_to():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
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
    """CI runs those that install the package."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if line and "pip install" not in line]


@posix_only
@each([page for page in GUIDES if commands(page)])
def test_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    write_users_files(tmp_path)
    for line in commands(page):
        run = subprocess.run(
            ["bash", "-c", line], cwd=tmp_path, env=ENVIRONMENT, input="", capture_output=True, text=True, timeout=300
        )
        assert run.returncode == (1 if line.endswith("exits with 1") else 0), f"{line}\n{run.stdout}{run.stderr}"
