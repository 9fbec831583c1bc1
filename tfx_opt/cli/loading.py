"""Reads whatever file a command is given into a module."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from tfx_opt.cli.graph_flags import boundary_from, graph_options, import_options_from
from tfx_opt.cli.options import Command, Flags, unregistered_option, with_options
from tfx_opt.cli.reporting import report_plain
from tfx_opt.cli.saved_model_flags import load_meta_file, load_saved_model, saved_model_options
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.graphdef.formats import Format, recognise, screen
from tfx_opt.formats.streams import display_name, read_bytes
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc, Source
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import decode

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto
    from tfx_opt.formats.graphdef.boundary import Boundary
    from tfx_opt.formats.graphdef.errors import Origin

_MOST_NAMES = 12
_NEEDS_LIFTED, _UPGRADE = "tf-dialect-to-executor-v2", "tf-functionalize-control-flow"


def input_options(command: Command) -> Command:
    """Add the options that `open_input` and `to_module` read."""
    return with_options(command, unregistered_option, graph_options, saved_model_options)


def read_input(path: str) -> tuple[bytes, str, Format]:
    """The contents of a file or of stdin, its name in messages, and what it holds."""
    if path != "-":
        screen(path)
    data, name = read_bytes(path), display_name(path)
    return data, name, recognise(data, name)


def open_input(path: str, flags: Flags) -> Source | Module:
    """MLIR text comes back unparsed, so that it can be split first; any other format as a module."""
    if os.path.isdir(path):
        return load_saved_model(path, flags, single_entry=True)
    data, name, format = read_input(path)
    if format == "mlir":
        return Source(decode(data), name)
    if format == "meta graph":
        return load_meta_file(data, name, flags, single_entry=True)
    if format == "saved model":
        raise error_at(FileLoc(name, 0, 0), "this is part of a SavedModel").hint("give the folder that holds it")
    from tfx_opt.formats.graphdef.files import read_graph

    graph, origin = read_graph(data, name)
    del data  # The message has its own copy of the weights, and the IR is about to make another.
    return _import_with_defaults(graph, origin, flags)


def to_module(opened: Source | Module, flags: Flags) -> Module:
    if isinstance(opened, Module):
        return opened
    return parse_module(opened, allow_unregistered=flags["allow_unregistered_dialect"])


def load_module(path: str, flags: Flags) -> Module:
    return to_module(open_input(path, flags), flags)


def _import_with_defaults(graph: Proto, origin: Origin, flags: Flags) -> Module:
    from tfx_opt.formats.graphdef.importer import Importer
    from tfx_opt.formats.graphdef.legacy import has_tf1_control_flow
    from tfx_opt.formats.graphdef.optional_feeds import settle_unfed

    options, given = import_options_from(flags), boundary_from(flags)
    if not options.upgrade_legacy and _lifts_graphs(flags) and has_tf1_control_flow(graph):
        report_plain(
            f"{origin.name}: adding -tf-upgrade-legacy, since {_NEEDS_LIFTED} takes no Switch or Merge", "note"
        )
        options = options._replace(upgrade_legacy=True)
    if given.feeds:
        settle_unfed(graph, given.feeds)
    importer = Importer(graph, options, origin)
    boundary = importer.completed(given)
    _announce(given, boundary, origin.name)
    importer.add_entry("main", boundary)
    return importer.finish()


def _lifts_graphs(flags: Flags) -> bool:
    passes = [flags.get("pass_pipeline") or "", *[name for name, _ in flags.get("pass_flags", ())]]
    return any(_NEEDS_LIFTED in each for each in passes) and not any(_UPGRADE in each for each in passes)


def _announce(given: Boundary, chosen: Boundary, name: str) -> None:
    choices = []
    if chosen.as_function != given.as_function:
        choices.append("taking its _Arg and _Retval nodes as arguments and results")
    if chosen.feeds and not given.feeds:
        choices.append(f"feeding the Placeholders {_some([feed.name for feed in chosen.feeds])}")
    if chosen.fetches and not given.fetches:
        choices.append(f"fetching the unused {_some(list(chosen.fetches))}")
    if chosen.control_outputs and not given.control_outputs:
        choices.append(f"running the unused {_some(list(chosen.control_outputs))}")
    if choices:
        report_plain(f"{name}: {'; '.join(choices)} (-tf-input-arrays and -tf-output-arrays choose others)", "note")


def _some(names: list[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + rest
