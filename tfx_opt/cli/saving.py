"""Writes a module as a GraphDef."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tfx_opt import protos
from tfx_opt.cli.graph_flags import op_defs_from
from tfx_opt.cli.options import Flags
from tfx_opt.cli.streams import write_pieces, writing
from tfx_opt.dialects.builtin import Module

if TYPE_CHECKING:
    from tfx_opt.graphdef.formats import Format
    from tfx_opt.protos import Proto


def graph_format(path: str) -> Format | None:
    """The kind of GraphDef that an output's name asks for."""
    name = path.lower()
    return "binary graph" if name.endswith(".pb") else "text graph" if name.endswith(".pbtxt") else None


def save_graph(module: Module, path: str, flags: Flags) -> None:
    """Write a graph that TensorFlow loads and runs, with the feeds and fetches under their old names."""
    from tfx_opt.graphdef.exporter import ExportOptions, export_graph

    write_graph(export_graph(module, ExportOptions(for_session=True, op_defs=op_defs_from(flags))), path)


def write_graph(graph: Proto, path: str) -> None:
    """Binary if the name ends in `.pb`, and else text."""
    if graph_format(path) != "binary graph":
        write_pieces(path, [protos.to_text(graph)])
        return
    try:
        data = protos.encode(graph)
    except protos.ProtoError as error:
        raise click.ClickException(f"{path}: {error}") from None
    with writing(path) as output:
        output.write(data)
