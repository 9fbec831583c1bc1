"""The flags of the commands that run a model."""

from __future__ import annotations

import click

from tfx_opt.cli.options import Flags

seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="Seed the made-up inputs and random ops."
)
max_steps_option = click.option(
    "--max-steps",
    type=click.IntRange(0),
    default=100_000,
    show_default=True,
    metavar="N",
    help="Stop after N iterations and calls.",
)


def pruning(flags: Flags) -> Flags:
    """A node that no result needs is not even imported, so its op may be unknown."""
    return {**flags, "tf_prune_unused_nodes": not flags["tf_graph_as_function"]}
