import pytest

from tfx_opt import DiagnosticError, parse
from tfx_opt.ir import DenseElementsAttr
from tfx_opt.rewrite.driver import Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet


def chain(*names):
    lines = [f'%v{i + 1} = "tf.{name}"(%v{i}) : (!t) -> !t' for i, name in enumerate(names)]
    body = "\n".join([*lines, f"return %v{len(names)} : !t"])
    return parse(f"!t = tensor<f32>\nfunc.func @f(%v0: !t) -> !t {{\n{body}\n}}").body.first


def names_in(function):
    return [op.name.removeprefix("tf.") for op in function.body.without_terminator()]


@pytest.mark.parametrize(("top_down", "order"), [(True, ["tf.Sin", "tf.Cos"]), (False, ["tf.Cos", "tf.Sin"])])
def test_order_of_visits(top_down, order):
    rules, seen = RuleSet(), []
    rules("tf.Sin", "tf.Cos")(lambda op, build: seen.append(op.name))
    assert apply_rules(chain("Sin", "Cos"), rules, Strategy(top_down=top_down))
    assert seen == order


def test_new_ops_and_their_users_are_revisited_within_one_sweep():
    rules = RuleSet()
    rules("tf.Sin")(lambda op, build: build("tf.Cos", *op.operands))
    rules("tf.Cos")(lambda op, build: build("tf.Neg", *op.operands))
    function = chain("Exp", "Sin", "Neg")
    assert not apply_rules(function, rules, Strategy(max_iterations=1))
    assert names_in(function) == ["Exp"]


def test_the_number_of_rewrites_can_be_bounded():
    rules = RuleSet()
    rules("tf.Sin")(lambda op, build: build("tf.Cos", *op.operands))
    function = chain("Sin", "Sin", "Sin")
    apply_rules(function, rules, Strategy(max_iterations=1, max_rewrites=2))
    assert names_in(function) == ["Sin", "Cos", "Cos"]


def test_rules_that_undo_each_other_are_an_error():
    rules = RuleSet()

    @rules("tf.Sin", "tf.Cos")
    def swap(op, build):
        return build("tf.Cos" if op.name == "tf.Sin" else "tf.Sin", *op.operands)

    with pytest.raises(DiagnosticError, match="rewritten without end, last by the rule 'swap'"):
        apply_rules(chain("Sin"), rules)


def test_a_wide_op_is_not_revisited_for_each_operand():
    count = 400
    lines = [f'%v{i} = "tf.Sin"(%x) : (!t) -> !t' for i in range(count)]
    lines.append(f'"tf.Wide"({", ".join(f"%v{i}" for i in range(count))}) : ({", ".join(["!t"] * count)}) -> ()')
    body = "\n".join(lines)
    function = parse(f"!t = tensor<f32>\nfunc.func @f(%x: !t) {{\n{body}\nreturn\n}}").body.first
    rules, visits = RuleSet(), []
    rules("tf.Sin")(lambda op, build: op.operands[0])
    rules("tf.Wide")(lambda op, build: visits.append(op))
    assert apply_rules(function, rules)
    assert names_in(function) == ["Wide"]
    assert len(visits) == 3


def test_folding_with_given_constants_changes_nothing():
    function = chain("Square")
    square = function.body.first
    three, nine = (DenseElementsAttr.of(square.result.type, [number]) for number in (3, 9))
    assert fold_op(square) is None
    assert fold_op(square, [three]) == [nine]
    assert names_in(function) == ["Square"]
