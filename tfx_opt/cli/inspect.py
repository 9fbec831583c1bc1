"""`tfx-inspect`: answer questions about a graph."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from tfx_opt import __version__
from tfx_opt.analysis.nodes import describe
from tfx_opt.cli.flags import LLVMGroup
from tfx_opt.cli.format_flags import input_options
from tfx_opt.cli.loading import load_file, load_module, open_file
from tfx_opt.cli.options import Flags, safe_option
from tfx_opt.cli.process import run_command
from tfx_opt.cli.run_flags import max_steps_option, pruning, seed_option
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.streams import display_name, read_bytes, write_pieces
from tfx_opt.ir.hazards import avoiding_hazards

if TYPE_CHECKING:
    from tfx_opt.tools.summary import Summary, Tensor

_TROUBLE = 2
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("tfx-inspect", cls=LLVMGroup)
@click.version_option(__version__, message="%(prog)s %(version)s")
def command() -> None:
    """Look into anything that tfx-opt reads. Any trouble gives exit status 2."""


@command.command()
@click.argument("file")
@_json_option
@input_options
def summary(file: str, as_json: bool, **flags: Any) -> None:
    """Show the inputs, outputs, ops, devices and constants of FILE."""
    from tfx_opt.tools.summary import summarise

    facts = summarise(_whole_model(file, flags))
    _print(facts, _summary_lines(facts), as_json)


@command.command()
@click.argument("file")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@_json_option
@input_options
def explain(file: str, first: str, second: str, as_json: bool, **flags: Any) -> None:
    """Say why node A must run before node B. Give each by its name or its line."""
    from tfx_opt.dialects.tf.analysis.node_names import NodeNames
    from tfx_opt.tools import explain

    module = load_module(file, flags)
    names = NodeNames(module)
    answer = explain.explain(module, names.op(first), names.op(second))
    lines = [answer["verdict"], *[f"  {describe(link['before'])}" for link in answer["chain"][:1]]]
    for link in answer["chain"]:
        lines += [f"    | {link['kind']}: {link['reason']}", f"  {describe(link['after'])}"]
    _print(answer, lines, as_json)


@command.command()
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@_json_option
@input_options
def diff(before: str, after: str, as_json: bool, **flags: Any) -> int:
    """Compare two files as graphs. Exit with 0 if they are the same, and with 1 if not."""
    from tfx_opt.tools import diff

    differences = diff.diff(load_module(before, flags), load_module(after, flags))
    lines = []
    for difference in differences:
        places = [describe(place) for place in (difference["before"], difference["after"]) if place]
        lines += [f"{difference['kind']} {' -> '.join(places)}", *[f"    {text}" for text in difference["details"]]]
    _print({"same": not differences, "differences": differences}, lines, as_json)
    return bool(differences)


@command.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option("--entry", "entries", multiple=True, metavar="NAME", help="Compare this signature, not all shared ones.")
@click.option("--inputs", metavar="IN.npz", help="The inputs, by either model's names; by default seeded ones.")
@seed_option
@click.option(
    "--tolerance",
    type=click.FloatRange(0),
    default=1e-4,
    show_default=True,
    metavar="X",
    help="The error that a float may have, as a share of its tensor's largest value.",
)
@max_steps_option
@_json_option
@input_options
def compare(first: str, second: str, entries: Sequence[str], inputs: str | None, as_json: bool, **flags: Any) -> int:
    """Run two models on the same inputs. Exit with 0 if their outputs agree, and with 1 if not."""
    from tfx_opt.cli.compare_display import comparison_lines
    from tfx_opt.interpreter.archives import Archive
    from tfx_opt.tools.compare.models import Settings, compare_models

    if [first, second, inputs].count("-") > 1:
        raise click.UsageError("only one of A, B and --inputs can be stdin")
    if not math.isfinite(flags["tolerance"]):
        raise click.BadParameter("it must be a finite number", param_hint="--tolerance")
    given = None if inputs is None else Archive(read_bytes(inputs), display_name(inputs))
    settings = Settings(given, flags["seed"], flags["tolerance"], flags["max_steps"])
    comparison = compare_models(
        _whole_model(first, pruning(flags)), _whole_model(second, pruning(flags)), settings, entries
    )
    _print(comparison, comparison_lines(comparison), as_json)
    return not comparison["same"]


@command.command()
@click.argument("file")
@click.option("-o", "output", default="graph.html", show_default=True, metavar="FILE", help="Write the page here.")
@click.option("-p", "--pass-pipeline", metavar="PIPELINE", help="Also show the graph after each of these passes.")
@safe_option
@input_options
def view(file: str, output: str, pass_pipeline: str | None, safe: bool, **flags: Any) -> None:
    """Draw FILE as one page that works offline."""
    from tfx_opt.pipeline.plan import parse_pipeline
    from tfx_opt.tools.view.page import render_page

    pipeline = None if pass_pipeline is None else parse_pipeline(pass_pipeline)
    title = os.path.basename(os.path.normpath(display_name(file)))
    with avoiding_hazards(safe):
        write_pieces(output, [render_page(load_module(file, flags), title, pipeline)])


def _whole_model(path: str, flags: Flags) -> Module:
    return load_file(*open_file(path, flags), flags, all_signatures=True)


def _summary_lines(facts: Summary) -> Iterator[str]:
    yield f"functions: {facts['functions']}"
    for title, tensors in (("inputs", facts["inputs"]), ("outputs", facts["outputs"])):
        yield f"{title}: {len(tensors)}"
        yield from _tensor_lines(tensors)
    if facts["variables"]:
        yield f"variables: {facts['variables']}"
    yield f"ops: {sum(facts['ops'].values())}"
    yield from (f"  {count:>6} {name}" for name, count in facts["ops"].items())
    yield f"devices: {len(facts['devices']) or 'none'}"
    yield from (f"  {count:>6} {name}" for name, count in facts["devices"].items())
    yield f"constants: {facts['constant_bytes']:,} bytes"
    yield f"v1 control flow: {'yes' if facts['v1_control_flow'] else 'no'}"


def _tensor_lines(tensors: list[Tensor]) -> Iterator[str]:
    """A training step has hundreds of variables with one name and type."""
    for line, run in groupby(f"  @{tensor['function']} {tensor['name']}: {tensor['type']}" for tensor in tensors):
        count = len(list(run))
        yield line if count == 1 else f"{line} ({count} times)"


def _print(facts: object, lines: Iterable[str], as_json: bool) -> None:
    write_pieces("-", [f"{line}\n" for line in ([json.dumps(facts, indent=2)] if as_json else lines)])


def main() -> None:
    run_command(command, trouble=_TROUBLE)
