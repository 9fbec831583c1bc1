"""The passes, flags and ops that the manual names are there."""

import re
from fnmatch import filter as matching
from functools import cache

import pytest
from manual import ROOT, prose, spans

from tfx_opt.ir.dialect import DIALECTS
from tfx_opt.pipeline.registry import find_pass, pass_names
from tfx_opt.pipeline.unknown_names import passes_by_owner

PAGES = [ROOT / "README.md", *sorted(page for page in ROOT.glob("docs/*/*.md") if page.parent.name != "reference")]
STRICT = [ROOT / "docs/compatibility/differences.md", ROOT / "docs/compatibility/hazards.md"]
PASS_OR_FLAG = re.compile(r"--[a-z][\w*-]*|-?(tf|tfl|tfr|tfrt|quant|hlo|stablehlo|chlo|xla)(-[a-z0-9*]+)+")
ANY_PASS_OR_FLAG = re.compile(r"--[a-z]+|-{0,2}[a-z][a-z0-9]*(-[a-z0-9*]+)+")
OP = re.compile(r"\w+\.\w+|[A-Z]\w*[a-z]\w*")

OTHERS = {
    # Programs and formats.
    "tf-opt", "tf-mlir-translate", "stablehlo-translate", "tfx-convert", "tfx-translate", "hlo-proto",
    # Flags of scripts, of a plugin and of tf-opt; parts of flags; suites.
    "--record", "--tool", "--chain-size", "-fail-to-fetch-local-device-manager", "-via-builder", "stablehlo-controls",
    "--trust-refusals",
    # An attribute, and ops that are said to be absent or generic.
    "tf.devices", "tfrt_test.async_value_get", "shape.const_shape", "scf.for",
}  # fmt: skip


@pytest.fixture(autouse=True)
def scripts_on_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")


@cache
def passes_and_flags():
    from reference_pages.commands import commands

    from tfx_opt.cli.format_flags import add_format_flags

    names = {*pass_names(), *[option for name in pass_names() for option in find_pass(name).defaults]}
    for _, command in commands():
        add_format_flags(command)
        names.update(flag.lstrip("-") for parameter in command.params for flag in parameter.opts)
    return names | {"help"}


@cache
def ops():
    from reference_pages.ops import ops_of

    return {op for dialect in DIALECTS.names() for op in ops_of(dialect)}


def is_op(name):
    """A name without a dialect is TensorFlow's. One whose first part is no dialect is not meant as an op."""
    if "." in name:
        return name in ops() or name.partition(".")[0] not in DIALECTS
    return f"tf.{name}" in ops() or f"tf_executor.{name}" in ops()


def unknown_names(page, strict):
    """Only a strict page is known to use dotted and capitalized names for ops alone, and hyphens for passes."""
    words = {re.split(r"[ ={(]", re.sub(r"{\w+,\w+}", "*", span))[0] for span in spans(prose(page))} - OTHERS
    if page.name == "missing.md":
        words -= {name for names in passes_by_owner().values() for name in names}
    passes = filter((ANY_PASS_OR_FLAG if strict else PASS_OR_FLAG).fullmatch, words)
    unknown = [name for name in passes if not matching(passes_and_flags(), name.lstrip("-"))]
    return sorted(unknown + [name for name in words if strict and OP.fullmatch(name) and not is_op(name)])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_names_exist(page):
    assert unknown_names(page, strict=page in STRICT) == []


def test_a_wrong_name_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("`tf-einsum` `tf-einsam` `--safe` `--save=1` `Relu(x)` `Rilu` `tfl.add` `tfl.plus` `np.add`")
    assert unknown_names(page, strict=True) == ["--save", "Rilu", "tf-einsam", "tfl.plus"]
    assert unknown_names(page, strict=False) == ["--save", "tf-einsam"]
