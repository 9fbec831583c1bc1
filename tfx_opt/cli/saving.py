"""Writes a module as a GraphDef."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tfx_opt.cli.graph_flags import op_defs_from
from tfx_opt.cli.options import Flags
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.streams import write_pieces, writing
from tfx_opt.ir.spelling import to_bytes

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto
    from tfx_opt.formats.graphdef.formats import Format
    from tfx_opt.interpreter.check import SemanticsCheck


def graph_format(path: str) -> Format | None:
    """The kind of GraphDef that an output's name asks for."""
    name = path.lower()
    return "binary graph" if name.endswith(".pb") else "text graph" if name.endswith(".pbtxt") else None


def save_graph(module: Module, path: str, flags: Flags, checks: Sequence[SemanticsCheck] = ()) -> None:
    """Write a graph that TensorFlow loads and runs, with the feeds and fetches under their old names."""
    from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph

    op_defs = op_defs_from(flags)
    graph = export_graph(module, ExportOptions(for_session=True, op_defs=op_defs))
    for check in checks:
        check.check_export(module, _encoded(graph, path), path, op_defs)
    write_graph(graph, path)


def write_graph(graph: Proto, path: str) -> None:
    """Binary if the name ends in `.pb`, and else text."""
    if graph_format(path) != "binary graph":
        write_pieces(path, [protos.to_text(graph)])
        return
    data = _encoded(graph, path)
    with writing(path) as output:
        output.write(data)


def _encoded(graph: Proto, path: str) -> bytes:
    try:
        return protos.encode(graph) if graph_format(path) == "binary graph" else to_bytes(protos.to_text(graph))
    except protos.ProtoError as error:
        raise click.ClickException(f"{path}: {error}") from None
