"""Checks that an exported SavedModel answers a series of calls as the original does, in one TensorFlow session.

Run it with a Python that has TensorFlow, and with `tfx-opt` and `tfx-run` on PATH:

    python scripts/check_signature_calls.py FOLDER ... [--inputs FILE.npz]

Each subfolder of a FOLDER that has a `calls.json` is a model. That file lists the calls, each a signature's key and
then its inputs in the order of their keys; the SavedModel is beside it, in `saved_model/`. A FOLDER that is itself
a SavedModel has its `serving_default` called twice with `--inputs`, and is also run by `tfx-run`.

Every model goes through the manual's recipe for a model with state, with and without the inliner and `--safe`, and
through the freezing recipe too if it assigns no resource variable. A call feeds only its own signature's inputs.
If the original refuses it, the exported graph must refuse it too.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from check_saved_models import FREEZE, KEEP_VARIABLES, STANDARD, WITH_INITIALIZERS, Inputs, compare, load, run_in_numpy
from tensorflow.python.saved_model.loader_impl import parse_saved_model

v1 = tf.compat.v1

Outcome = Inputs | str
"""A call's outputs, or the kind of its error."""


class Call(NamedTuple):
    signature: str
    inputs: Inputs


class Model(NamedTuple):
    name: str
    folder: Path
    meta_graph: Any
    calls: list[Call]
    runs_in_numpy: bool = False


def find_models(folder: Path, inputs: Path | None) -> list[Model]:
    if (folder / "saved_model.pb").exists():
        call = Call("serving_default", dict(np.load(inputs)) if inputs else {})
        return [Model(folder.name, folder, parse_saved_model(str(folder)).meta_graphs[0], [call] * 2, True)]
    models = []
    for listing in sorted(folder.glob("*/calls.json")):
        saved = listing.with_name("saved_model")
        meta_graph = parse_saved_model(str(saved)).meta_graphs[0]
        calls = [
            Call(key, dict(zip(sorted(meta_graph.signature_def[key].inputs), values, strict=True)))
            for key, *values in json.loads(listing.read_text())
        ]
        models.append(Model(listing.parent.name, saved, meta_graph, calls))
    return models


def answer(model: Model, session: Any) -> list[Outcome]:
    nodes = {op.name for op in session.graph.get_operations()}

    def tensor(call: Call, name: str) -> str:
        prefixed = f"{call.signature}_{name}"  # Signatures that share a tensor each get their own.
        return prefixed if prefixed.partition(":")[0] in nodes else name

    outcomes: list[Outcome] = []
    for call in model.calls:
        signature = model.meta_graph.signature_def[call.signature]
        feeds = {tensor(call, signature.inputs[key].name): value for key, value in call.inputs.items()}
        try:
            outcomes.append(session.run({k: tensor(call, v.name) for k, v in signature.outputs.items()}, feeds))
        except tf.errors.OpError as error:
            outcomes.append(type(error).__name__)
    return outcomes


def assigns_variables(model: Model) -> bool:
    graph, signatures = model.meta_graph.graph_def, model.meta_graph.signature_def
    outputs = [
        info.name.partition(":")[0] for call in model.calls for info in signatures[call.signature].outputs.values()
    ]
    nodes = list(v1.graph_util.extract_sub_graph(graph, outputs).node)
    nodes += [node for each in graph.library.function if "restore" not in each.signature.name for node in each.node_def]
    return any(re.fullmatch(r"Assign\w*VariableOp", node.op) for node in nodes)


def routes(model: Model) -> dict[str, list[str]]:
    starts = {"variables": KEEP_VARIABLES} | ({} if assigns_variables(model) else {"frozen": FREEZE})
    found = {}
    for start, inlines, is_safe in product(starts, (False, True), (False, True)):
        standard = f"{STANDARD}=enable-inliner=true" if inlines else STANDARD
        flags = [*starts[start], *[standard if flag == STANDARD else flag for flag in WITH_INITIALIZERS]]
        found[start + ", inlined" * inlines + ", safe" * is_safe] = flags + ["--safe"] * is_safe
    return found


def check_route(model: Model, flags: Sequence[str], expected: list[Outcome], target: Path) -> None:
    names = ",".join(dict.fromkeys(call.signature for call in model.calls))
    command = ["tfx-opt", str(model.folder), f"-tf-savedmodel-exported-names={names}", *flags, "-o", str(target)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assets = [str(model.folder / "assets" / asset.filename) for asset in model.meta_graph.asset_file_def]
    with v1.Session(graph=tf.Graph()) as session:
        load(v1.GraphDef.FromString(target.read_bytes()), session, assets)
        outcomes = answer(model, session)
    for index, (ours, theirs) in enumerate(zip(outcomes, expected, strict=True)):
        if isinstance(ours, str) or isinstance(theirs, str):
            assert ours == theirs, f"call {index} gives {ours}, not {theirs}"
        else:
            compare(ours, theirs)


def check_numpy(model: Model, expected: Outcome, scratch: Path) -> None:
    assert not isinstance(expected, str), f"TensorFlow gives {expected}"
    compare(run_in_numpy(model.folder, model.calls[0].inputs, sorted(expected), scratch), expected)


def check(model: Model, scratch: Path) -> int:
    """Print a line for each route, and return how many failed."""
    with v1.Session(graph=tf.Graph()) as session:
        v1.saved_model.load(session, ["serve"], str(model.folder))
        expected = answer(model, session)
    target = scratch / "model.pb"
    checks = {route: partial(check_route, model, flags, expected, target) for route, flags in routes(model).items()}
    if model.runs_in_numpy:
        checks["tfx-run"] = partial(check_numpy, model, expected[0], scratch)
    failures = 0
    for route, run in checks.items():
        try:
            run()
            print(f"{model.name} ({route}): ok", flush=True)
        except (AssertionError, ValueError, KeyError, subprocess.CalledProcessError, tf.errors.OpError) as error:
            print(f"{model.name} ({route}): FAILED: {str(error)[:800]}", flush=True)
            failures += 1
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--inputs", type=Path, metavar="FILE.npz", help="for a FOLDER that is a SavedModel")
    arguments = parser.parse_args()
    models = []
    for folder in arguments.folders:
        models += find_models(folder, arguments.inputs) or parser.error(f"there is no model in '{folder}'")
    with tempfile.TemporaryDirectory() as scratch:
        failures = sum(check(model, Path(scratch)) for model in models)
    print(f"{len(models)} models, {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
