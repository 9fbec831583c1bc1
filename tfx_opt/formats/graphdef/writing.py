"""A module as the contents of a GraphDef's file."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.transforms.islands import only_graph, require_exportable
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.graphdef.large_tensors import holding_large_tensors
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline


def write_graph_def(module: Module, options: ExportOptions, is_binary: bool) -> tuple[bytes, ...] | str:
    try:
        if not is_binary:
            return protos.to_text(export_graph(module, options))
        with holding_large_tensors() as large:
            return large.encode(export_graph(module, options))
    except protos.ProtoError as error:
        raise FormatError(f"{error}; a SavedModel, whose name ends in a slash, can hold more") from None


def lowered(module: Module) -> Module:
    """The module itself if each of its ops is a node already, and else a copy of which that is true."""
    functions = [function for function in functions_in(module) if not function.is_declaration]
    if all(map(_is_exportable, functions)):
        return module
    pipeline = "tf-executor-break-up-islands" if all(map(only_graph, functions)) else "tf-dialect-to-executor-v2"
    return after_pipeline(module, pipeline)


def after_pipeline(module: Module, pipeline: str) -> Module:
    """A copy, which shares the weights."""
    copy = module.clone()
    with avoiding_hazards():
        PassManager(parse_pipeline(pipeline)).run(copy)
    return copy


def _is_exportable(function: Func) -> bool:
    try:
        require_exportable(function)
    except DiagnosticError:
        return False
    return True
