"""The `-tf-*` flags that say how to import a graph. Every command that reads one has them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.formats.streams import read_bytes
from tfx_opt.ir.spelling import to_bytes

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto
    from tfx_opt.formats.graphdef.boundary import Boundary
    from tfx_opt.formats.graphdef.importer import ImportOptions

_VALUES = {
    "tf-input-arrays": ("NAMES", "Tensors of a graph that become arguments: x,y:1."),
    "tf-input-data-types": ("TYPES", "Their types: DT_FLOAT,DT_INT32."),
    "tf-input-shapes": ("SHAPES", "Their shapes: 1,?,3:*."),
    "tf-output-arrays": ("NAMES", "Tensors that become results."),
    "tf-control-output-arrays": ("NAMES", "Nodes that must run."),
    "tf-debug-info": ("FILE", "A GraphDebugInfo, whose stack traces become locations."),
}
_SWITCHES = {
    "tf-prune-unused-nodes": "Leave out the nodes that no output needs.",
    "tf-graph-as-function": "Take arguments and results from _Arg and _Retval nodes.",
    "tf-upgrade-legacy": "Turn Switch, Merge, Enter and Exit into If and While.",
    "tf-convert-legacy-fed-inputs": "Treat a fed LegacyFedInput as a Placeholder.",
    "tf-enable-unconditionally-use-set-output-shapes-on-import": "Believe each node's _output_shapes.",
    "tf-set-original-tf-func-name-on-import": "Record each function's name in tf._original_func_name.",
}


def graph_options(command: Command) -> Command:
    return with_options(
        command,
        *[click.option(f"--{name}", metavar=kind, help=help) for name, (kind, help) in _VALUES.items()],
        *[switch(name, help) for name, help in _SWITCHES.items()],
        click.option(
            "--tf-enable-shape-inference-on-import/--no-tf-enable-shape-inference-on-import",
            default=None,
            help="Infer the shape of each node's results.",
        ),
        click.option(
            "--tf-custom-opdefs", multiple=True, metavar="OPDEF", help="The text of an OpDef, or a file of an OpList."
        ),
    )


def boundary_from(flags: Flags) -> Boundary:
    from tfx_opt.formats.graphdef.boundary import Boundary
    from tfx_opt.formats.graphdef.feed_syntax import parse_feeds, parse_names

    try:
        feeds = parse_feeds(flags["tf_input_arrays"], flags["tf_input_data_types"], flags["tf_input_shapes"])
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    return Boundary(
        feeds,
        parse_names(flags["tf_output_arrays"]),
        parse_names(flags["tf_control_output_arrays"]),
        prune=flags["tf_prune_unused_nodes"],
        as_function=flags["tf_graph_as_function"],
        legacy_fed_inputs=flags["tf_convert_legacy_fed_inputs"],
    )


def import_options_from(flags: Flags, infer_shapes: bool = True) -> ImportOptions:
    """`infer_shapes` holds unless the flag is given."""
    from tfx_opt.formats.graphdef.files import read_message
    from tfx_opt.formats.graphdef.importer import ImportOptions

    asked, traces = flags["tf_enable_shape_inference_on_import"], flags["tf_debug_info"]
    return ImportOptions(
        infer_shapes=infer_shapes if asked is None else asked,
        use_output_shapes=flags["tf_enable_unconditionally_use_set_output_shapes_on_import"],
        upgrade_legacy=flags["tf_upgrade_legacy"],
        original_function_names=flags["tf_set_original_tf_func_name_on_import"],
        op_defs=op_defs_from(flags),
        debug_info=read_message("GraphDebugInfo", read_bytes(traces), traces)[0] if traces else None,
    )


def op_defs_from(flags: Flags) -> list[Proto]:
    from tfx_opt.formats.graphdef.files import read_op_defs

    op_defs = []
    for given in flags["tf_custom_opdefs"]:
        is_file = os.path.exists(given) or ":" not in given
        op_defs += read_op_defs(*((read_bytes(given), given) if is_file else (to_bytes(given), "-tf-custom-opdefs")))
    return op_defs
