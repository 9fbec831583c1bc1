"""The flags that choose a part of a SavedModel, and reading one or a `.meta` file."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tfx_opt.cli.graph_flags import boundary_from, import_options_from
from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.dialects.builtin import Module

if TYPE_CHECKING:
    from tfx_opt.formats.saved_model.importer import Selection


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
        switch("tf-savedmodel-allow-outside-assets", "Accept assets that resolve outside the SavedModel's folder."),
    )


def load_saved_model(path: str, flags: Flags, single_entry: bool = False) -> Module:
    from tfx_opt.formats.saved_model.importer import import_saved_model

    return import_saved_model(path, _selection(flags, single_entry), import_options_from(flags))


def load_meta_file(data: bytes, name: str, flags: Flags, single_entry: bool = False) -> Module:
    from tfx_opt.formats.saved_model.importer import import_model
    from tfx_opt.formats.saved_model.meta_file import read_meta_file

    return import_model(read_meta_file(data, name), _selection(flags, single_entry), import_options_from(flags))


def _selection(flags: Flags, single_entry: bool) -> Selection:
    from tfx_opt.formats.graphdef.feed_syntax import parse_names
    from tfx_opt.formats.saved_model.importer import Selection

    tags, boundary = flags["tf_savedmodel_tags"], boundary_from(flags)
    names = flags["tf_savedmodel_exported_names"]
    is_cut = bool(boundary.feeds or boundary.fetches or boundary.control_outputs)
    if is_cut and names:
        raise click.UsageError("give either -tf-savedmodel-exported-names, or feeds and fetches")
    return Selection(
        tags=None if tags is None else parse_names(tags),
        signatures=parse_names(names or flags.get("entry")),
        boundary=boundary if is_cut else None,
        single_entry=single_entry,
        lift_variables=flags["tf_savedmodel_lift_variables"],
        allow_outside_assets=flags["tf_savedmodel_allow_outside_assets"],
    )
