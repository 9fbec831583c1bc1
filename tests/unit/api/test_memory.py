"""A dropped module is freed, and the collector is left as it was found."""

import gc
import weakref

import numpy as np
import pytest
from commands import MODEL

import tfx_opt
from tfx_opt.ir import memory


def named(name, count=1):
    ops = [f'"tf.NoOp"() {{_note = ["{name} {index}"]}} : () -> () loc("{name}/{index}")' for index in range(count)]
    return "\n".join(["func.func @main() {", *ops, "return }"])


def watch(module):
    op = next(module.walk("tf.NoOp"))
    return [weakref.ref(each) for each in (op.location, op.attributes["_note"], *op.attributes["_note"])]


def test_a_dropped_modules_names_and_attributes_are_freed(tmp_path):
    tfx_opt.save(tfx_opt.parse(named("dropped")), tmp_path / "m.pb")
    for module in (tfx_opt.parse(named("dropped")), tfx_opt.load(tmp_path / "m.pb")):
        tfx_opt.to_text(module, debug_info=True)
        references = watch(module)
        tfx_opt.run_pipeline(module, "tf-standard-pipeline")
        tfx_opt.run(module)
    del module
    gc.collect()
    assert [reference() for reference in references] == [None] * 3


def test_weights_inside_another_attribute_are_freed():
    module, weights = tfx_opt.parse(MODEL), tfx_opt.from_numpy(np.arange(1234))
    module.set_attr("a.b", {"weights": weights})
    tfx_opt.to_text(module)
    reference = weakref.ref(weights)
    del module, weights
    gc.collect()
    assert reference() is None


def test_what_is_still_used_is_still_the_only_one():
    first = watch(module := tfx_opt.parse(named("kept")))
    gc.collect()
    second = watch(tfx_opt.parse(named("kept")))
    assert [one() is other() is not None for one, other in zip(first, second)] == [True] * 3
    assert module is not None


def test_dropped_modules_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(memory, "_GROWTH", 1.001)  # The heap of a whole test run is large.
    gc.collect()
    references = [watch(tfx_opt.parse(named(f"pile{index}", 500)))[0] for index in range(6)]
    assert [reference() for reference in references[:3]] == [None] * 3


@pytest.mark.parametrize("enabled", [True, False])
def test_the_collector_is_paused_and_restored(own_passes, enabled):
    seen = []

    @tfx_opt.module_pass("look-and-fail")
    def look(module):
        tfx_opt.to_text(module)
        seen.append(gc.isenabled())
        raise module.error("failed")

    gc.enable() if enabled else gc.disable()
    try:
        with pytest.raises(tfx_opt.DiagnosticError):
            tfx_opt.run_pipeline(tfx_opt.parse(MODEL), "look-and-fail")
        assert (seen, gc.isenabled()) == ([False], enabled)
    finally:
        gc.enable()
