"""The flags that choose a part of a SavedModel, and reading one."""

from __future__ import annotations

import os

import click

from tfx_opt.cli.graph_flags import boundary_from, import_options_from
from tfx_opt.cli.options import Command, Flags, with_options
from tfx_opt.dialects.builtin import Module


def saved_model_options(command: Command) -> Command:
    return with_options(
        command,
        click.option("--tf-savedmodel-tags", metavar="TAGS", help="The graph of a SavedModel to read: serve,gpu."),
        click.option("--tf-savedmodel-exported-names", metavar="NAMES", help="The signatures to import."),
        click.option(
            "--tf-savedmodel-lift-variables/--no-tf-savedmodel-lift-variables",
            default=True,
            help="Make variables global tensors; if not, an initializer assigns them.",
        ),
    )


def load_saved_model(path: str, flags: Flags, single_entry: bool = False) -> Module:
    from tfx_opt.graphdef.feed_syntax import parse_names
    from tfx_opt.graphdef.saved_model.folder import file_error
    from tfx_opt.graphdef.saved_model.importer import Selection, import_saved_model

    if not os.path.isdir(path):
        raise file_error(path, "this is not a folder").hint("give the folder that holds saved_model.pb")
    tags, boundary = flags["tf_savedmodel_tags"], boundary_from(flags)
    names = flags["tf_savedmodel_exported_names"]
    is_cut = bool(boundary.feeds or boundary.fetches or boundary.control_outputs)
    if is_cut and names:
        raise click.UsageError("give either -tf-savedmodel-exported-names, or feeds and fetches")
    selection = Selection(
        tags=None if tags is None else parse_names(tags),
        signatures=parse_names(names or flags.get("entry")),
        boundary=boundary if is_cut else None,
        single_entry=single_entry,
        lift_variables=flags["tf_savedmodel_lift_variables"],
    )
    return import_saved_model(path, selection, import_options_from(flags))
