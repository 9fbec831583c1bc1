"""Every registered pass on a random graph of each flavour. Those that need a special form have their own tests too."""

from functools import cache

import pytest
from random_graphs import FLAVOURS, random_graph

from tfx_opt import DiagnosticError, SemanticsError, check_pipeline, parse, run_pipeline, to_text
from tfx_opt.pipeline.registry import pass_names

PREPARED = {
    "tf-executor-split-into-island-per-op": (
        "tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op,"
        "tf-executor-update-control-dependencies"
    ),
}
"""The pipeline to use for a pass that is right only in company."""


@cache
def sample(flavour):
    text = random_graph(1, flavour, size=8)
    return text, to_text(parse(text))


@pytest.mark.parametrize("name", pass_names())
def test_a_pass_refuses_a_graph_or_keeps_its_results(name):
    pipeline = PREPARED.get(name, name)
    for flavour in FLAVOURS:
        text, unchanged = sample(flavour)
        try:
            run_pipeline(module := parse(text), pipeline)
        except DiagnosticError as error:
            assert "the IR was valid before" not in str(error)
            continue
        if to_text(module) != unchanged:
            try:
                check_pipeline(parse(text), pipeline)
            except SemanticsError as error:
                pytest.fail(f"on a {flavour} graph: {error}")
