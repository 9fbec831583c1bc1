import numpy as np
import pytest

import tfx_opt
from tfx_opt import DiagnosticError, function_pass, parse, run_pipeline, to_text
from tfx_opt.ir import F32, I64, DenseElementsAttr, TensorType
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import COMMUTATIVE, PURE, SAME_TYPE
from tfx_opt.ir.value import EDITS
from tfx_opt.ir.verifier import verify
from tfx_opt.rewrite.expressions import Attrs, Constant, Decline, Operands, Ops, computed
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.registry import fold
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.watching import explaining

tf = Ops("tf")
RING = Dialect("ring", evaluates=False)
RING.op("add mul", operands="x y", results="z", traits=[PURE, COMMUTATIVE, SAME_TYPE])
RING.op("odd a b c d", operands="x", results="z", traits=[PURE])
ring = Ops(RING)


def module_of(*lines, result="!t"):
    """Each line is an op on `!t` values, unless it gives its types. `%r` is returned."""
    typed = [
        line if " -> " in line else f"{line} : ({', '.join(['!t'] * (line.count('%') - 1))}) -> !t" for line in lines
    ]
    return parse(
        f"!t = tensor<2x2xf32>\nfunc.func @main(%x: !t, %y: !t) -> {result} {{\n"
        + "\n".join(typed)
        + f"\nreturn %r : {result}\n}}"
    )


def rewrite(function, module):
    """The text afterwards, and what the pattern said of its tries."""
    rules, said = RuleSet(), []
    pattern(rules)(function)
    with handling_diagnostics(said.append), explaining([function.__name__]):
        apply_rules(module, rules)
    verify(module)
    return to_text(module), " | ".join(diagnostic.message for diagnostic in said)


def outputs(module):
    inputs = [np.array([[1, -2], [3, 5]], np.float32), np.array([[7, 2], [-1, 4]], np.float32)]
    return tfx_opt.run(module, inputs).results


def constant(name, value, type="!t"):
    return f'%{name} = "tf.Const"() {{value = dense<{value}> : {type}}} : () -> {type}'


def factor(a, b, c):
    return ring.add(ring.mul(a, b), ring.mul(a, c)), ring.mul(a, ring.add(b, c))


@pytest.mark.parametrize("first", ["%x, %y", "%y, %x"])
@pytest.mark.parametrize("second", ["%x, %z", "%z, %x"])
def test_a_variable_used_twice_is_found_in_any_order_of_commuting_operands(first, second):
    lines = [f'%p = "ring.mul"({first})', f'%q = "ring.mul"({second})', '%r = "ring.add"(%p, %q)']
    text, _ = rewrite(factor, module_of('%z = "ring.odd"(%y)', *lines))
    assert '%1 = "ring.add"(%arg1, %0)' in text and '"ring.mul"(%arg0, %1)' in text


def test_a_variable_stands_for_one_value():
    module = module_of('%p = "ring.mul"(%x, %x)', '%q = "ring.mul"(%y, %y)', '%r = "ring.add"(%p, %q)')
    assert "'a' would stand for two different values" in rewrite(factor, module)[1]


def scale_weights(x, w: Constant, s: Constant, rest: Attrs):
    product = tf.MatMul(x, w, transpose_b=False, **rest).used_once()
    return tf.Mul(product, s.where(lambda s: s.ndim < 2)), tf.MatMul(x, w * s, **rest)


def scaled_product(attributes="", scale="tensor<2xf32>", more=()):
    lines = [
        constant("w", "[[1.0, 2.0], [3.0, 4.0]]"),
        constant("s", "[2.0, 8.0]" if "2x2" not in scale else "2.0", scale),
    ]
    lines += [f'%p = "tf.MatMul"(%x, %w) {attributes} loc("product")'.replace(" loc", " : (!t, !t) -> !t loc")]
    root = f'"tf.Mul"(%s, %p) {{device = "/CPU:1"}} : ({scale}, !t) -> !t loc("scaled")'
    return module_of(*lines, f"%{'m' if more else 'r'} = {root}", *more)


def test_new_weights_are_computed_and_the_rest_is_carried_over():
    module = scaled_product("{transpose_a = true}")
    expected = outputs(module)
    text, _ = rewrite(scale_weights, module)
    (product,) = module.walk("tf.MatMul")
    assert "tf.Mul" not in text and "[[2.000000e+00, 1.600000e+01], [6.000000e+00, 3.200000e+01]]" in text
    assert (product.get_str("device"), str(product.location)) == ("/CPU:1", 'fused["scaled", "product"]')
    np.testing.assert_array_equal(outputs(module), expected)


@pytest.mark.parametrize(
    ("module", "reason"),
    [
        (lambda: scaled_product("{transpose_b = true}"), "'transpose_b' of 'tf.MatMul' is true, not false"),
        (lambda: scaled_product(scale="tensor<2x2xf32>"), "'s' fails the condition at line"),
        (lambda: scaled_product(more=['%r = "tf.Sub"(%m, %p)']), "'tf.MatMul' has other uses"),
        (lambda: module_of('%p = "tf.MatMul"(%x, %y)', '%r = "tf.Mul"(%p, %y)'), "'w' is not a known constant"),
        (lambda: module_of('%r = "tf.Mul"(%x, %y)'), "an operand of 'tf.Mul' is an argument, not of 'tf.MatMul'"),
    ],
)
def test_a_failed_match_says_why(module, reason):
    text, said = rewrite(scale_weights, module())
    assert "tf.Mul" in text and reason in said


def test_an_attribute_that_is_not_named_must_have_its_default():
    def negate_factor(x, y):
        return tf.Neg(tf.MatMul(x, y)), tf.MatMul(tf.Neg(x), y)

    def said(attributes):
        return rewrite(negate_factor, module_of(f'%p = "tf.MatMul"(%x, %y) {attributes}', '%r = "tf.Neg"(%p)'))[1]

    assert "matches here" in said("{transpose_a = false}")
    assert "has transpose_a = true, which the rule neither names" in said("{transpose_a = true}")


def test_an_attribute_is_captured_with_its_default_and_computed_with():
    def merge_slopes(x, a, b):
        inner = tf.LeakyRelu(x, alpha=a.where(lambda a: a > 0))
        return tf.LeakyRelu(inner, alpha=b), tf.LeakyRelu(x, alpha=computed(lambda a, b: a * b, a, b))

    module = module_of('%p = "tf.LeakyRelu"(%x)', '%r = "tf.LeakyRelu"(%p) {alpha = 0.5 : f32}')
    assert "alpha = 1.000000e-01 : f32" in rewrite(merge_slopes, module)[0]


def test_inner_ops_get_their_shapes_and_element_types():
    def spell_out(x):
        is_positive = tf.Greater(tf.Sum(x, [0]), 0)
        return tf.Softsign(x), tf.SelectV2(is_positive, tf.Cast(tf.Rank(x)).typed(TensorType((), F32)), tf.Abs(x))

    rules, module = RuleSet(), module_of('%r = "tf.Softsign"(%x)')
    declared = pattern(rules)(spell_out)
    (root,) = module.walk("tf.Softsign")
    declared(root, tfx_opt.Builder.before(root))
    types = {op.name: str(op.result.type) for op in module.walk() if op.results}
    assert [types[f"tf.{name}"] for name in ("Sum", "Greater", "Rank", "Abs")] == [
        "tensor<2xf32>", "tensor<2xi1>", "tensor<i32>", "tensor<2x2xf32>",
    ]  # fmt: skip


@pytest.mark.parametrize("inner", [tf.Cast, tf.Shape, ring.odd])
def test_a_type_that_the_op_leaves_open_is_never_guessed(inner):
    with pytest.raises(DiagnosticError, match=r"cannot be inferred: give it with \.typed"):
        rewrite(lambda x: (tf.Sin(x), tf.Cos(inner(x))), module_of('%r = "tf.Sin"(%x)'))


def test_results_are_told_apart_and_runs_of_operands_passed_on():
    def repack(x):
        parts = tf.Unpack(x)
        return tf.Pack(parts[0], parts[1]), x

    def packing(order):
        unpack = '%p:2 = "tf.Unpack"(%x) : (!t) -> (tensor<2xf32>, tensor<2xf32>)'
        return module_of(unpack, f'%r = "tf.Pack"({order}) : (tensor<2xf32>, tensor<2xf32>) -> !t')

    def stack(parts: Operands):
        return tf.Pack(*parts), tf.Reshape(tf.ConcatV2(*parts, 0), [2, 2])

    assert "return %arg0" in rewrite(repack, packing("%p#0, %p#1"))[0]
    swapped = packing("%p#1, %p#0")
    expected = outputs(swapped)
    assert "is result 1 of 'tf.Unpack', not result 0" in rewrite(repack, swapped)[1]
    assert "-> tensor<4xf32>" in rewrite(stack, swapped)[0]
    np.testing.assert_array_equal(outputs(swapped), expected)


def test_a_root_with_several_results_takes_a_list():
    def forward(x, y):
        return tf.IdentityN(x, y), [x, tf.Identity(y)]

    module = module_of('%p:2 = "tf.IdentityN"(%x, %y) : (!t, !t) -> (!t, !t)', '%r = "tf.Sub"(%p#0, %p#1)')
    assert '"tf.Sub"(%arg0, %0)' in rewrite(forward, module)[0]


@pytest.mark.parametrize(
    ("value", "type", "matches"), [("2.0", "f32", True), ("3.0", "f32", False), ("2.0", "2xf32", False)]
)
def test_a_number_matches_only_that_scalar(value, type, matches):
    module = module_of(constant("c", value, f"tensor<{type}>"), f'%r = "tf.Pow"(%x, %c) : (!t, tensor<{type}>) -> !t')
    assert ("tf.Square" in rewrite(lambda x: (tf.Pow(x, 2), tf.Square(x)), module)[0]) == matches


def test_a_read_is_not_moved():
    def reread(handle):
        return tf.Neg(tf.ReadVariableOp(handle)), tf.ReadVariableOp(handle)

    handle = "tensor<!tf_type.resource<tensor<2x2xf32>>>"
    lines = [f'%h = "tf.VarHandleOp"() {{container = "", shared_name = "v"}} : () -> {handle}']
    module = module_of(*lines, f'%p = "tf.ReadVariableOp"(%h) : ({handle}) -> !t', '%r = "tf.Neg"(%p)')
    assert "'tf.ReadVariableOp' may have effects" in rewrite(reread, module)[1]


def refuse(_):
    raise Decline("not today")


@pytest.mark.parametrize(
    ("replace", "reason"),
    [
        (lambda x: tf.LogicalNot(tf.Neg(x)), "the new 'tf.LogicalNot' op operand #0 must be tensor of bool"),
        (lambda x: tf.Mul(tf.Neg(x), computed(refuse, x)), "not today"),
    ],
)
def test_a_replacement_that_is_given_up_leaves_no_trace(replace, reason):
    module = module_of('%r = "tf.Sin"(%x)')
    edits = EDITS.count
    assert reason in rewrite(lambda x: (tf.Sin(x), replace(x)), module)[1]
    assert (EDITS.count, module.body.first.arguments[0].use_count) == (edits, 1)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: tf.Neg(x), "must return an op to find, and its replacement"),
        (lambda x: (tf.Negg(x), x), "names 'tf.Negg', which is no known op"),
        (lambda x: (ring.sub(x, x), x), "names 'ring.sub', which is no known op"),
        (lambda x, y: (tf.Neg(x), y), "uses 'y', which it does not match"),
        (lambda x: (tf.Sub(x), x), "gives 'tf.Sub' 1 operands, but it takes 2"),
        (lambda x: (tf.LeakyRelu(x, slope=1), x), "the attribute 'slope', but it has only: alpha"),
        (lambda x: (tf.Neg(x), tf.Conv2D(x, x)), "builds 'tf.Conv2D' without its attribute"),
        (lambda x: (tf.Neg(x), tf.Abs(x).used_once()), "has a condition on 'tf.Abs'"),
        (lambda x: (tf.Neg(x), x if x else 0), "has no value while the pattern is declared"),
    ],
)
def test_a_mistake_is_refused_at_the_declaration(function, message):
    with pytest.raises(TypeError, match=message):
        pattern(RuleSet())(function)


def build_and_decline(op, build):
    build("tf.Cos", op.operands[0])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            build_and_decline,
            r"the rule 'build_and_decline' \(.*test_patterns.py:\d+\) changed the IR and then declined",
        ),
        (lambda op, build: build.op("tf.Cos", op.operands, op.result_types), "of type Operation, not a value"),
        (lambda op, build: [], "returned 0 values for 1 results"),
        (lambda op, build: op.result, "returned the op's own result"),
        (lambda op, build: tf.Cos(op.operands[0]), "of type OpExpression, not a value"),
    ],
)
def test_a_rule_that_breaks_its_contract_is_named(rule, message):
    rules = RuleSet()
    rules("tf.Sin")(rule)
    with pytest.raises(DiagnosticError, match=message):
        apply_rules(module_of('%r = "tf.Sin"(%x)'), rules)


fold("ring.a")(lambda op, constants: 1.0)
fold("ring.b")(lambda op, constants: DenseElementsAttr.of(TensorType((), I64), [1]))
fold("ring.c")(lambda op, constants: op.set_attr("seen", True))


@pytest.mark.parametrize("name", ["canonicalize", "sccp"])
@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("a", "of type float, not a value or an attribute"),
        ("b", "of type 'tensor<i64>' for a"),
        ("c", "changed the IR"),
    ],
)
def test_so_is_a_fold(name, op, message):
    with pytest.raises(DiagnosticError, match=message):
        run_pipeline(module_of(f'%r = "ring.{op}"(%x)'), name)


UNLIFTED = """func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %n, %c = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    %a, %d = tf_executor.island wraps "tf.Cos"(%n) : (tensor<f32>) -> tensor<f32>
    %b, %e = tf_executor.island wraps "tf.Cos"(%a) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %b : tensor<f32>
  }
  return %r : tensor<f32>
}"""
even = RuleSet()


@pattern(even)
def cosine_is_even(x):
    return tf.Cos(tf.Neg(x)), tf.Cos(x)


@function_pass("test-by-pattern")
def by_pattern(function):
    apply_rules(function, even)


@function_pass("test-by-hand")
def by_hand(function, *, producer="tf.Neg"):
    for op in function.walk("tf.Cos"):
        if found := op.operands[0].defined_by(producer):
            op.set_operand(0, found.operands[0])


@pytest.mark.parametrize(
    ("pipeline", "author"),
    [
        ("test-by-hand", "the pass 'test-by-hand'"),
        ("test-by-hand,tf-executor-island-coarsening", "the pass 'test-by-hand'"),
        ("test-by-pattern,test-by-pattern", "the rule 'cosine_is_even'"),
        ("test-by-hand{producer=tf.Abs}", None),
        ("test-by-pattern,tf-executor-island-coarsening,test-by-pattern", None),
        ("canonicalize", None),
    ],
)
def test_a_plugin_that_sees_only_islands_is_told_once(pipeline, author):
    said = []
    with handling_diagnostics(said.append):
        run_pipeline(parse(UNLIFTED), pipeline)
    expected = (
        f"{author} matched nothing: this 'tf.Neg' is alone in a 'tf_executor.island', which is all that its users "
        "see; run tf-executor-island-coarsening or tf-standard-pipeline first"
    )
    assert [diagnostic.message for diagnostic in said] == ([expected] if author else [])


@pytest.mark.parametrize(("used", "matches"), [(1, True), (0, False)])
def test_the_root_may_be_one_result_if_the_others_are_unused(used, matches):
    def second(x, y):
        return tf.IdentityN(x, y)[1], tf.Neg(y)

    module = parse(f"""
    func.func @main(%x: tensor<i32>, %y: tensor<f32>) -> tensor<{["i32", "f32"][used]}> {{
      %0:2 = "tf.IdentityN"(%x, %y) : (tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<f32>)
      return %0#{used} : tensor<{["i32", "f32"][used]}>
    }}""")
    rewrite(second, module)
    verify(module)
    assert ('"tf.Neg"(%arg1)' in to_text(module)) == matches
    assert ("tf.IdentityN" in to_text(module)) != matches
