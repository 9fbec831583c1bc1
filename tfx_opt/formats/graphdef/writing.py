"""A module as the contents of a GraphDef's file."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.transforms.islands import only_graph, require_exportable
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline


def write_graph_def(module: Module, options: ExportOptions, is_binary: bool) -> bytes | str:
    graph = export_graph(module, options)
    try:
        return protos.encode(graph) if is_binary else protos.to_text(graph)
    except protos.ProtoError as error:
        raise FormatError(str(error)) from None


def lowered(module: Module) -> Module:
    """The module itself if each of its ops is a node already, and else a copy of which that is true."""
    functions = [function for function in functions_in(module) if not function.is_declaration]
    if all(map(_is_exportable, functions)):
        return module
    copy = module.clone()
    copy.metadata.update(module.metadata)
    copy.spelled_attributes.update(module.spelled_attributes)
    pipeline = "tf-executor-break-up-islands" if all(map(only_graph, functions)) else "tf-dialect-to-executor-v2"
    with avoiding_hazards():
        PassManager(parse_pipeline(pipeline)).run(copy)
    return copy


def _is_exportable(function: Func) -> bool:
    try:
        require_exportable(function)
    except DiagnosticError:
        return False
    return True
