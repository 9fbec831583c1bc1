"""What release 0.1.0 promised still works. scripts/record_release.py made the list, and the release wrote the files."""

import inspect
import json
import shutil
import tomllib
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import click
import numpy as np
import pytest
from commands import posix_only, shell

import tfx_opt
from tfx_opt.cli.format_flags import add_format_flags
from tfx_opt.pipeline.registry import find_pass

FOLDER = Path(__file__).with_name("released")
PROMISES = json.loads((FOLDER / "promises.json").read_text())
SCRIPTS = tomllib.loads((FOLDER.parents[2] / "pyproject.toml").read_text())["project"]["scripts"]


@pytest.mark.parametrize("line", PROMISES["commands"])
def test_a_command_takes_its_flags(line):
    name, *subcommands = line.split()
    command = import_module(f"tfx_opt.cli.{SCRIPTS[name].partition(':')[2]}").command
    for each in subcommands:
        command = command.commands[each]
    add_format_flags(command)
    options = [each for each in command.params if isinstance(each, click.Option)]
    takes_value = {flag: not each.is_flag for each in options for flag in (*each.opts, *each.secondary_opts)}
    promised = PROMISES["commands"][line]
    assert {flag: takes_value.get(flag) for flag in promised} == promised


def test_every_pass_has_its_options_and_their_defaults():
    def defaults(name, keys):
        return {key: repr(value) for key, value in find_pass(name).defaults.items() if key in keys}

    assert {name: defaults(name, keys) for name, keys in PROMISES["passes"].items()} == PROMISES["passes"]


@pytest.mark.parametrize("name", PROMISES["names"])
def test_a_name_imports_and_takes_its_arguments(name):
    thing, parameters = resolve_name(name), PROMISES["names"][name]
    module, _, path = name.partition(":")
    assert module != "tfx_opt" or path.partition(".")[0] in tfx_opt.__all__
    if parameters is not None:
        ordered, keywords = (part.split() for part in parameters.split("*"))
        signature = inspect.signature(thing)
        signature.bind_partial(*ordered, **dict.fromkeys(keywords))
        if module == "tfx_opt":
            assert list(signature.parameters)[: len(ordered)] == ordered


@pytest.mark.parametrize("file", ["model.mlir", "lifted.mlir", "model.pb", "model.pbtxt", "reproducer.mlir"])
def test_a_stored_model_gives_the_stored_results(file):
    with np.load(FOLDER / "inputs.npz") as inputs, np.load(FOLDER / "results.npz") as results:
        (scores,) = tfx_opt.run(tfx_opt.load(FOLDER / file), dict(inputs)).results
        np.testing.assert_allclose(scores, results["out0"], rtol=1e-6)


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("model.mlir", {"debug_info": True, "hex_above": 4}),
        ("lifted.mlir", {"generic": True}),
        ("model.pb", {}),
        ("model.pbtxt", {}),
    ],
)
def test_a_stored_model_loses_nothing(tmp_path, file, options):
    tfx_opt.save(tfx_opt.load(FOLDER / file), tmp_path / file, **options)
    assert (tmp_path / file).read_bytes().rstrip() == (FOLDER / file).read_bytes().rstrip()


@posix_only
def test_a_stored_reproducer_fails_in_the_same_way():
    done = shell("tfx-opt reproducer.mlir --run-reproducer", FOLDER)
    assert done.returncode == 1
    assert "first op in function is not a tf_executor.graph" in done.stderr


@posix_only
def test_stored_results_are_read_as_inputs(tmp_path):
    shutil.copy(FOLDER / "results.npz", tmp_path)
    (tmp_path / "same.mlir").write_text(
        'func.func @main(%x: tensor<?x?xf32>) -> tensor<?x?xf32> attributes {tf.entry_function = {inputs = "out0"}} {\n'
        "  return %x : tensor<?x?xf32>\n}"
    )
    done = shell("tfx-run same.mlir --inputs results.npz -o again.npz", tmp_path)
    assert done.returncode == 0, done.stderr
    with np.load(tmp_path / "again.npz") as again, np.load(FOLDER / "results.npz") as stored:
        np.testing.assert_array_equal(again["out0"], stored["out0"])
