"""Each rewrite of TensorFlow's that can change a result warns when it does, and `safe` turns it off."""

import re

import numpy as np
import pytest
from hazard_programs import HARMLESS, HAZARDS
from random_graphs import check_on_random_graphs

from tfx_opt import parse, run, run_pipeline, to_text
from tfx_opt.interpreter.check import SemanticsError, check_pipeline
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.hazards import avoiding_hazards


def transform(text, pipeline, safe=False):
    module, diagnostics = parse(text), []
    with handling_diagnostics(diagnostics.append):
        run_pipeline(module, pipeline, safe=safe)
    return module, [diagnostic for diagnostic in diagnostics if "--safe" in diagnostic.message]


def first_result(module):
    return run(module).results[0]


RUNNABLE = [name for name, case in HAZARDS.items() if case.right is not None]


@pytest.mark.parametrize("name", HAZARDS)
def test_it_warns_once_for_each_time_that_it_fires(name):
    case = HAZARDS[name]
    _, warnings = transform(case.text, case.pipeline)
    assert [(case.warning in warning.message, warning.is_advice) for warning in warnings] == [(True, True)]


@pytest.mark.parametrize("name", HAZARDS)
def test_safe_gives_other_output_and_no_warning(name):
    case = HAZARDS[name]
    module, warnings = transform(case.text, case.pipeline, safe=True)
    assert not warnings
    assert to_text(module) != to_text(transform(case.text, case.pipeline)[0])


@pytest.mark.parametrize("name", RUNNABLE)
def test_safe_gives_the_right_value(name):
    case = HAZARDS[name]
    np.testing.assert_allclose(first_result(parse(case.text)), case.right, rtol=1e-6)
    module, _ = transform(case.text, case.pipeline, safe=True)
    np.testing.assert_allclose(first_result(module), case.right, rtol=1e-6)


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_semantics_check_fails_unless_hazards_are_off(name):
    case = HAZARDS[name]
    with handling_diagnostics(lambda _: None):
        with avoiding_hazards():
            check_pipeline(parse(case.text), case.pipeline)
        with pytest.raises(SemanticsError):
            check_pipeline(parse(case.text), case.pipeline)


def test_the_semantics_check_says_that_it_cannot_run_integer_reciprocals():
    """TensorFlow has no CPU kernel for them either."""
    with handling_diagnostics(lambda _: None):
        verdicts = check_pipeline(parse(HAZARDS["cancel_integer_reciprocals"].text), "canonicalize")
    assert "tf.Reciprocal" in " ".join(verdicts["main"].gaps)


@pytest.mark.parametrize("name", HARMLESS)
def test_where_it_cannot_matter_it_is_silent_and_stays_on(name):
    pipeline, text = HARMLESS[name]
    module, warnings = transform(text, pipeline)
    assert not warnings
    assert to_text(parse(text)) != to_text(module) == to_text(transform(text, pipeline, safe=True)[0])


@pytest.mark.parametrize("pipeline", ["inline", "tf-standard-pipeline", "tf-replicated-clustering-bridge-v2"])
def test_safe_reaches_nested_pipelines(pipeline):
    text = HAZARDS["negate_comparison"].text
    assert "tf.LogicalNot" not in to_text(transform(text, pipeline)[0])
    assert "tf.LogicalNot" in to_text(transform(text, pipeline, safe=True)[0])


@pytest.mark.parametrize(
    "rule", ["negate_comparison", "log_of_softmax", "truncate_division_by_root", "cancel_integer_reciprocals"]
)
def test_a_rule_can_be_disabled_by_name(rule):
    text = HAZARDS[rule].text
    module, warnings = transform(text, f"canonicalize{{disable-patterns={rule}}}")
    assert not warnings
    assert sorted(re.findall(r'"tf\.\w+"', to_text(module))) == sorted(re.findall(r'"tf\.\w+"', text))


def test_safe_leaves_no_unfetched_island_in_the_way_of_lowering():
    pipeline = "tf-standard-pipeline,tf-dialect-to-executor-v2"
    assert first_result(transform(HAZARDS["unfetched node merged"].text, pipeline, safe=True)[0]) == 5


@pytest.mark.parametrize("flavour", ["v1", "executor"])
def test_safe_keeps_the_results_of_random_graphs(flavour):
    with avoiding_hazards():
        check_on_random_graphs("tf-standard-pipeline{enable-inliner=true}", flavour, seeds=range(4))
