"""Seeded random programs with branches, loops, calls and variables, and a way to send a pipeline through them.

    @pytest.mark.parametrize("flavour", FLAVOURS)
    def test_keeps_results(flavour):
        check_on_random_graphs("my-pass,canonicalize", flavour)

No program has a race, an unfetched write, or either of the two hazards: a value or a control edge gets into a
branch only through a Switch, and a call that is `Pure` is never given a variable.
"""

from random_graphs_forms import FORMS
from random_graphs_program import Generator

from tfx_opt import parse, run_pipeline, to_text
from tfx_opt.interpreter.check import check_pipeline

FLAVOURS = tuple(FORMS)
"""functional (tf.If, tf.While), region (tf.IfRegion, ...), executor (an island per op, with control edges),
v1 (Switch, Merge, Enter, Exit), replicated (tf_device.replicate) and clustered (cluster, launch, parallel_execute)."""


def random_graph(seed, flavour="functional", *, size=10, variables=True, unranked=False):
    """The text of a module whose `@main` has about `size` statements. With `unranked`, only inputs have shapes."""
    return Generator(seed, FORMS[flavour], variables, unranked).module(size)


def check_on_random_graphs(pipeline, flavour="functional", *, seeds=range(8), before="", must_change=True, **options):
    """Fail unless `pipeline` keeps the results of each graph, every pass could be checked, and some graph changed.

    `before` is a pipeline that brings the graphs into the form that is needed. `options` go to `random_graph`.
    Returns the modules as the pipeline left them.
    """
    modules, changed = [], False
    for seed in seeds:
        module = parse(random_graph(seed, flavour, **options), filename=f"{flavour}-{seed}.mlir")
        run_pipeline(module, before)
        text = to_text(module)
        try:
            verdicts = check_pipeline(module, pipeline)
        except Exception as error:
            error.add_note(f"on random_graph({seed}, {flavour!r}, **{options})")
            raise
        assert verdicts["main"].is_complete, f"seed {seed}: {verdicts['main'].gaps}"
        changed = changed or to_text(module) != text
        modules.append(module)
    assert changed or not must_change, f"'{pipeline}' changed none of the {flavour} graphs, so nothing was tested"
    return modules


if __name__ == "__main__":
    import sys

    print(random_graph(int(sys.argv[1]), *sys.argv[2:]))
