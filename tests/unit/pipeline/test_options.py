from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Optional

import pytest

import tfx_opt
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.plan import parse_pipeline

if TYPE_CHECKING:
    from numbers import Real

    from tfx_opt import Module

Layout = Literal["NHWC", "NCHW"]
received = {}


def typed(
    module: Module,
    *,
    scale: float = 1,
    layout: Layout = "NHWC",
    bits: Literal[4, 8] = 8,
    axes: tuple[int, ...] = (0,),
    weights: list[float] | None = None,
    layouts: Sequence[Layout] = (),
    names: tuple[str, ...] = (),
    limit: int | None = 5,
    label: Optional[str] = None,  # noqa: UP045
    ratio: Real = 0.5,
    rate=0.1,
    sizes=(1, 2),
) -> None:
    received.update(locals())


def evaluated(module, *, scale=1, limit=None):
    received.update(locals())


evaluated.__annotations__ = {"scale": float, "limit": int | None}


@pytest.fixture(autouse=True)
def passes(own_passes):
    module_pass("typed")(typed)
    module_pass("evaluated")(evaluated)


CASES = [
    ("scale=1e-3", 0.001),
    ("scale=2", 2.0),
    ("scale=2 scale=3", 3.0),
    ("layout=NCHW", "NCHW"),
    ("bits=4", 4),
    ("axes=1,-2 axes=0x10", (1, -2, 16)),
    ("axes=", ()),
    ("weights={0.5, 2}", [0.5, 2.0]),
    ("layouts=NCHW,NHWC", ("NCHW", "NHWC")),
    ("limit=7", 7),
    ("limit=none", None),
    ("label=none", "none"),
    ("ratio=0.25", 0.25),
    ("rate=0.5", 0.5),
    ("sizes=3,4", (3, 4)),
    ("names=a names= names=b,c", ("a", "b", "c")),
    ("names=f(a,g(b,c)),[d,e],h", ("f(a,g(b,c))", "[d,e]", "h")),
    ("names={f(a{x=1 y=2},b),c}", ("f(a{x=1 y=2},b)", "c")),
    ("names={a,b},{c}", ("a,b", "c")),
    ("names=a),'(',b", ("a)", "(", "b")),
]


@pytest.mark.parametrize(("text", "value"), CASES)
def test_an_option_arrives_with_its_type(text, value):
    tfx_opt.run_pipeline(tfx_opt.parse(""), f"typed{{{text}}}")
    assert repr(received[text.partition("=")[0]]) == repr(value)


def test_annotations_need_not_be_strings():
    tfx_opt.run_pipeline(tfx_opt.parse(""), "evaluated{scale=0.5 limit=3}")
    assert (received["scale"], received["limit"]) == (0.5, 3)


@pytest.mark.parametrize(("text", "value"), CASES)
def test_an_option_reads_back_from_its_text(text, value):
    (step,) = parse_pipeline(str(parse_pipeline(f"typed{{{text}}}"))).steps()
    assert step.options[text.partition("=")[0]] == value


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("scale=big", "takes a number, not 'big'"),
        ("layout=nchw", "takes 'NHWC' or 'NCHW', not 'nchw'"),
        ("bits=5", "takes 4 or 8, not '5'"),
        ("axes=1,1.5", "takes a list, each an integer, not '1,1.5'"),
        ("limit=", "takes an integer or none, not ''"),
    ],
)
def test_text_that_does_not_fit_is_refused(text, problem):
    with pytest.raises(tfx_opt.PipelineError, match=problem):
        parse_pipeline(f"typed{{{text}}}")


def test_an_option_that_has_no_text_form_is_refused():
    module_pass("odd")(lambda module, *, names=frozenset(): None)
    with pytest.raises(tfx_opt.PipelineError, match="has a type that cannot be given as text"):
        parse_pipeline("odd{names=a}")
