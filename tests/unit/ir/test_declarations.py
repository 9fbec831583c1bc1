"""A newcomer's mistakes are errors at the declaration."""

import pytest

from tfx_opt import Attribute, Branch, Call, Dialect, Effects, Forwards, Loop, RunsOnce, canonical, fold
from tfx_opt.pipeline.plugins import load_plugin_file

MISTAKES = {
    "did you mean 'Pure'": lambda d: d.op("b", traits=["pure"]),
    "traits must be a list": lambda d: d.op("b", traits="Pure"),
    "did you mean 'traits'": lambda d: d.op("b", trait=["Pure"]),
    "operands must be one string": lambda d: d.op("b", operands=["x", "y"]),
    "'x,' is not a name": lambda d: d.op("b", operands="x, y"),
    "regions named 'x'": lambda d: d.op("b", operands="x x"),
    "names and kinds": lambda d: d.op("b", attributes=["k"]),
    "verify must be a function": lambda d: d.op("b", verify=3),
    "already defined": lambda d: d.op("add"),
    "put spaces between": lambda d: d.op(["b", "c"]),
    "the attribute 'value'": lambda d: d.op("b", results="r", traits=["ConstantLike"]),
    "needs the trait 'ConstantLike'": lambda d: d.op("literal", results="r", attributes={"value": Attribute}),
    "before its interfaces": lambda d: d.implement("later", Forwards()),
    "with its brackets": lambda d: d.implement("add", RunsOnce),
    "no region 2": lambda d: d.implement("loop", Loop(condition=1, body=2)),
    "by its index, 0": lambda d: d.implement("loop", Loop(condition="test", body="body")),
    "all in regions": lambda d: d.implement("loop", Loop(condition=0, body="callee")),
    "did you mean 'callee'": lambda d: d.implement("add", Call("calee")),
    "it has no regions": lambda d: d.implement("add", Branch()),
    "must have one region": lambda d: d.implement("loop", RunsOnce()),
    "no operand 2": lambda d: d.implement("add", Forwards(operand=2)),
    "Effects takes a function": lambda d: Effects([]),
    "must take its operands": lambda d: d.kernel("add")(lambda x: x),
    "attributes after a": lambda d: d.kernel("add")(lambda x, y, callee: x),
    "has no 'calee'": lambda d: d.kernel("add")(lambda x, y, *, calee=1: x),
    "no op 'novice.ad'": lambda d: d.kernel("ad")(lambda x, y: x),
    "no op 'novice.addd'": lambda d: fold("novice.addd")(lambda op, constants: None),
    "must take the op": lambda d: canonical("novice.add")(lambda op: None),
    "comes with tfx-opt": lambda d: Dialect("tf"),
    "is one word": lambda d: Dialect("a.b"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_mistake(message):
    dialect = Dialect("novice", constant="literal")
    dialect.op("add", operands="x y", results="sum", attributes={"callee": Attribute}, traits=["novice.Cheap"])
    dialect.op("loop", operands="inputs...", results="outputs...", regions="test body")
    with pytest.raises((TypeError, ValueError), match=message):
        MISTAKES[message](dialect)


def test_a_plugin_runs_once_under_two_spellings(tmp_path, capsys):
    (tmp_path / "once.py").write_text("print('loaded')")
    load_plugin_file(f"{tmp_path}/once.py")
    load_plugin_file(f"{tmp_path}/./once.py")
    assert capsys.readouterr().out == "loaded\n"
