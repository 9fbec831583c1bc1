import random
import subprocess
import sys

import pytest

import tfx_opt
from tfx_opt.tools.diff import diff

T, V = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"


def function(*lines):
    return f"func.func @f(%x: {T}, %y: {T}, %v: {V}) -> {T} {{\n" + "\n".join(lines) + f"\nreturn %out : {T}\n}}"


def op(result, name, *operands, attributes=""):
    values, types = ", ".join(f"%{x}" for x in operands), ", ".join([T] * len(operands))
    return f'%{result} = "tf.{name}"({values}) {attributes} : ({types}) -> {T}'


READ = f'%out = "tf.ReadVariableOp"(%v) : ({V}) -> {T}'
WRITE = f'"tf.AssignVariableOp"(%v, %x) : ({V}, {T}) -> ()'
FEEDS = op("a", "Placeholder"), op("b", "Placeholder")


def changes(before, after):
    found = diff(tfx_opt.parse(function(*before)), tfx_opt.parse(function(*after)))
    return [(each["kind"], (each["after"] or each["before"])["op"], *each["details"]) for each in found]


@pytest.mark.parametrize("seed", range(10))
def test_any_order_of_independent_ops_is_the_same(seed):
    rng, names, needs = random.Random(seed), ["x", "y"], {}
    for name in [*[f"n{i}" for i in range(25)], "out"]:
        needs[name] = rng.choices(names, k=2)
        names.append(name)
    kinds = {name: rng.choice(["Sub", "Mul"]) for name in needs}
    shuffled = []
    while ready := [n for n in needs if n not in shuffled and set(needs[n]) <= {"x", "y", *shuffled}]:
        shuffled.append(rng.choice(ready))
    assert shuffled != list(needs)
    assert changes(*([op(n, kinds[n], *needs[n]) for n in order] for order in (needs, shuffled))) == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([op("out", "Sub", "x", "y")], [op("out", "Sub", "x", "x")], [("changed", "tf.Sub", "different operand 1")]),
        (
            [*FEEDS, op("out", "Sub", "a", "b")],
            [*FEEDS, op("out", "Sub", "a", "a")],
            [("changed", "tf.Sub", "different operand 1")],
        ),
        (
            [op("a", "Abs", "x", attributes='{device = "a"}'), op("b", "Exp", "a"), op("out", "Neg", "b")],
            [op("a", "Abs", "x", attributes='{device = "b"}'), op("b", "Exp", "a"), op("out", "Neg", "b")],
            [("changed", "tf.Abs", 'device: "a" -> "b"')],
        ),
        (
            [op("a", "Abs", "x"), op("out", "Neg", "a")],
            [op("a", "Abs", "x"), op("b", "Exp", "a"), op("out", "Neg", "b")],
            [("added", "tf.Exp"), ("changed", "tf.Neg", "different operand 0")],
        ),
    ],
)
def test_a_change_is_reported_where_it_is(before, after, expected):
    assert changes(before, after) == expected


def test_the_order_of_effects_counts():
    assert ("changed", "tf.ReadVariableOp", "different order of effects") in changes([READ, WRITE], [WRITE, READ])


@pytest.mark.parametrize(("other", "status"), [(function(READ), 0), (function(WRITE, READ), 1), ("nonsense", 2)])
def test_exit_status(tmp_path, other, status):
    (tmp_path / "a").write_text(function(READ))
    command = [sys.executable, "-c", "from tfx_opt.cli.inspect import main; main()", "diff", tmp_path / "a", "-"]
    assert subprocess.run(command, input=other.encode(), capture_output=True, check=False).returncode == status


def weights(values, element="f32"):
    type = f"tensor<{len(values)}x{element}>"
    return f'%w = "tf.Const"() {{value = dense<{values}> : {type}}} : () -> {type}'.replace("'", '"'), READ


@pytest.mark.parametrize(
    ("before", "after", "element", "expected"),
    [
        (1.0, 1.5, "f32", "1 of 21 elements differ, by up to 0.5 (0.12 of the largest)"),
        (1.0, "0x7FC00000", "f32", "1 of 21 elements differ, 1 in a NaN or an infinity"),
        (-128, 127, "i8", "1 of 21 elements differ, by up to 255 (2 of the largest)"),
        ("a", "b", "!tf_type.string", "1 of 21 elements differ"),
    ],
)
def test_changed_weights_are_measured(before, after, element, expected):
    rest = [{"f32": 4.0, "i8": 4}.get(element, "c")] * 20
    sides = [weights([first, *rest], element) for first in (before, after)]
    sides[1] = sides[1][0].replace('"0x7FC00000"', "0x7FC00000"), READ
    assert changes(*sides) == [("changed", "tf.Const", f"value: tensor<21x{element}>, {expected}")]
