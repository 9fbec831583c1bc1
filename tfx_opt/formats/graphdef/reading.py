"""A GraphDef's file as a module, by the options of the format."""

from __future__ import annotations

import os

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.graphdef.boundary import Boundary
from tfx_opt.formats.graphdef.feed_syntax import parse_feeds, parse_names
from tfx_opt.formats.graphdef.files import op_defs_from, read_graph, read_message
from tfx_opt.formats.graphdef.format import GraphOptions, Names, Shapes
from tfx_opt.formats.graphdef.importer import Importer, ImportOptions
from tfx_opt.formats.graphdef.legacy import has_tf1_control_flow
from tfx_opt.formats.graphdef.optional_feeds import settle_unfed
from tfx_opt.formats.graphdef.recognition import require_within_limit
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.op_definitions import definitions_in
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.streams import read_bytes

_MOST_NAMES = 12


def read_graph_def(file: InputFile, options: GraphOptions, complete: bool, upgrade_for: str | None) -> Module:
    require_within_limit(file.size, file.name)
    graph, origin = read_graph(file.read(), file.name)
    settings, boundary = import_options_from(options), boundary_from(options)
    if upgrade_for and not settings.upgrade_legacy and has_tf1_control_flow(graph):
        file.tell(f"adding -tf-upgrade-legacy, since {upgrade_for} takes no Switch or Merge")
        settings = settings._replace(upgrade_legacy=True)
    if complete and boundary.feeds:
        settle_unfed(graph, boundary.feeds)
    importer = Importer(graph, settings, origin)
    if complete:
        given, boundary = boundary, importer.completed(boundary)
        _announce(given, boundary, file)
    importer.add_entry("main", boundary)
    return importer.finish()


def names_in(names: Names | None) -> list[str]:
    return parse_names(_with_commas(names))


def boundary_from(options: GraphOptions) -> Boundary:
    names, types = _with_commas(options.get("inputs")), _with_commas(options.get("input_types"))
    try:
        feeds = parse_feeds(names, types, _shapes_text(options.get("input_shapes")))
    except ValueError as error:
        raise FormatError(str(error)) from None
    return Boundary(
        feeds,
        names_in(options.get("outputs")),
        names_in(options.get("control_outputs")),
        prune=options.get("prune", False),
        as_function=options.get("as_function", False),
        legacy_fed_inputs=options.get("legacy_fed_inputs", False),
    )


def import_options_from(options: GraphOptions) -> ImportOptions:
    traces = os.fspath(options.get("debug_info") or "")
    return ImportOptions(
        infer_shapes=options.get("infer_shapes") is not False,
        use_output_shapes=options.get("use_output_shapes", False),
        upgrade_legacy=bool(options.get("upgrade_legacy")),
        original_function_names=options.get("original_function_names", False),
        op_defs=op_defs_from(options.get("op_defs") or ()),
        definitions=definitions_in(options.get("op_definitions")),
        debug_info=read_message("GraphDebugInfo", read_bytes(traces), traces)[0] if traces else None,
    )


def _with_commas(names: Names | None) -> str | None:
    return names if names is None or isinstance(names, str) else ",".join(names)


def _shapes_text(shapes: Shapes | None) -> str | None:
    if shapes is None or isinstance(shapes, str):
        return shapes
    texts = []
    for shape in shapes:
        texts.append("*" if shape is None else ",".join(["?" if size is None else str(size) for size in shape]))
    return ":".join([text or "," for text in texts]) or None  # A comma keeps one scalar from standing for all.


def _announce(given: Boundary, chosen: Boundary, file: InputFile) -> None:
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
        file.tell(f"{'; '.join(choices)} (-tf-input-arrays and -tf-output-arrays choose others)")


def _some(names: list[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + rest
