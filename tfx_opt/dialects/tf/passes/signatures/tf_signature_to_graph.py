from __future__ import annotations

import re

from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.analysis.nodes import is_optional_feed, name_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.obstacles import obstacles_to_freezing, refusal
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.entry_function import entry_names, set_entry_names
from tfx_opt.dialects.tf.transforms import ports
from tfx_opt.ir import erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames


@module_pass("tf-signature-to-graph")
def signature_to_graph(module: Module) -> None:
    """Prepare the only signature of a frozen model to be a graph, whose feeds and fetches are named by its keys.

    A key that is no valid name of a node, or that an input and an output share, gets the nearest name that is free,
    with a warning. Initializers, variables and assets are removed; it is an error if the signature needs any.
    """
    function, *others = ports.require_signatures(module)
    if others:
        raise others[0].plain_error("a graph holds one signature").hint("choose it with tf-select-signatures")
    if found := obstacles_to_freezing(module):
        raise refusal(module, found)
    function.erase_arguments(range(len(ports.input_keys(function)), len(function.arguments)))
    setup = sm.initializers(module)
    erase_all(op for op in module.body.ops if op in setup or op.spec.dialect == "tf_saved_model")
    _name_by_keys(function)


def _name_by_keys(function: Func) -> None:
    inputs = ports.inputs_of(function)
    outputs = dict(zip(ports.output_keys(function), function.body.terminator.operands))
    optional = [name_of(op) or "" for op in function.walk() if is_optional_feed(op)]
    fetched_feeds = [key for key, value in outputs.items() if value.op and is_optional_feed(value.op)]
    names = UniqueNames([name for name in optional if name not in inputs and name not in fetched_feeds])
    old_fetches = {name.replace(":", "_"): name for name in entry_names(function, "outputs")}
    # Fetching a feed runs nothing, not even a guard.
    has_effects = not all(map(is_dead_if_unused, function.body.without_terminator()))
    feeds: dict[str, str] = {}
    fetches: dict[str, str] = {}
    nodes: dict[str, str] = {}
    # The keys that are names already come first, so that no other takes one.
    for needs_change in (False, True):
        for key in inputs:
            node = ports.node_name_for(key.removesuffix(":0"))
            if needs_change == (node != key.removesuffix(":0")):
                feeds[key] = names.claim(node, "_")
        for key, value in outputs.items():
            given, port = _split(old_fetches.get(key, key))
            if needs_change != (ports.node_name_for(given) != given):
                continue
            if inputs.get(key) is value and not has_effects:
                fetches[key] = feeds.get(key) or names.claim(ports.node_name_for(given), "_")
                continue
            if given not in nodes or nodes[given] + port in fetches.values():
                nodes[given] = names.claim(ports.node_name_for(given), "_")
            fetches[key] = nodes[given] + port
    for kind, chosen in (("input", feeds), ("output", fetches)):
        for key, name in chosen.items():
            if name not in (key.removesuffix(":0"), old_fetches.get(key)):
                why = "is taken" if ports.node_name_for(key) == key else "is no valid name of a node"
                function.advise(f"the {kind} '{key}' is named '{name}' in the graph, as its key {why}")
    ports.rename_defaults(function, dict(zip(ports.feeds_of(function), [feeds[key] for key in inputs])))
    named = {"inputs": [feeds[key] for key in inputs], "outputs": [fetches[key] for key in outputs]}
    set_entry_names(function, **named, control_outputs=())


def _split(key: str) -> tuple[str, str]:
    """A name such as `split:1` is that of a later output of a node."""
    match = re.fullmatch(r"(.+)(:[1-9][0-9]?)", key)
    return (match[1], match[2]) if match else (key.removesuffix(":0"), "")
