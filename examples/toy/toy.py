"""A whole dialect as a plugin: vectors of floats, arithmetic on them, a loop, and a way into TensorFlow.

tfx-opt grow.mlir --load-pass-plugin=toy.py -inline -loop-invariant-code-motion -toy-to-tf --check-semantics
"""

import numpy as np

from tfx_opt import Attribute, Conversion, Dialect, Loop, Ops, canonical, fold, module_pass, pattern, tensor_type

TOY = Dialect("toy", constant="toy.constant", inlinable=True)


@TOY.type("vector", positional="length")
class Vector:
    length: int

    @property
    def stored_as(self):
        """What a value of this type is at run time."""
        return tensor_type([self.length], "f32")


# The ops and their syntax

ELEMENTWISE = ["Pure", "SameOperandsAndResultType"]

TOY.op("constant", results="result", attributes={"value": Attribute}, traits=["Pure", "ConstantLike"])
TOY.syntax("constant", "`(` $value `)` attr-dict `:` type($result)")

TOY.op("add multiply", operands="lhs rhs", results="result", traits=[*ELEMENTWISE, "IsCommutative"])
TOY.op("subtract", operands="lhs rhs", results="result", traits=ELEMENTWISE)
TOY.syntax("add multiply subtract", "$lhs `,` $rhs attr-dict `:` same-type")

TOY.op("negate", operands="input", results="result", traits=ELEMENTWISE)
TOY.syntax("negate", "$input attr-dict `:` same-type")

TOY.op("shorter", operands="input", results="result", attributes={"length": float}, traits=["Pure"])
TOY.syntax("shorter", "$input `than` $length attr-dict `:` type($input)", types={"result": tensor_type([], "i1")})

TOY.op("yield", operands="values...", traits=["Pure", "IsTerminator"])
TOY.syntax("yield", "attr-dict ($values^ `:` type($values))?")

TOY.op("while", operands="inputs...", results="outputs...", regions="condition body", terminator="toy.yield")
TOY.syntax(
    "while",
    "`(` entry-arguments($inputs, $condition, $body) `)` `:` type($inputs) $condition `do` $body",
    types={"outputs": "inputs"},
)
TOY.implement("while", Loop(condition=0, body=1))


# What they compute. The constant and the loop need no kernel.

TOY.kernel("add")(lambda x, y: x + y)
TOY.kernel("subtract")(lambda x, y: x - y)
TOY.kernel("multiply")(lambda x, y: x * y)
TOY.kernel("negate")(lambda x: -x)


@TOY.kernel("shorter")
def shorter(x, *, length):
    return np.sqrt(np.sum(x * x)) < length


# Simplifying

toy, tf = Ops(TOY), Ops("tf")


@fold("toy.negate")
def negate_twice(op, constants):
    inner = op.operands[0].defined_by("toy.negate")
    return inner.operands[0] if inner else None


@pattern(canonical)
def add_negation(x, y):
    return toy.add(x, toy.negate(y)), toy.subtract(x, y)


# Into TensorFlow

to_tf = Conversion(legal=["tf"], types=lambda type: type.stored_as if isinstance(type, Vector) else None)
to_tf.rename({"toy.add": "tf.AddV2", "toy.subtract": "tf.Sub", "toy.multiply": "tf.Mul", "toy.negate": "tf.Neg"})
to_tf.rename({"toy.constant": "tf.Const", "toy.yield": "tf.Yield", "toy.while": tf.WhileRegion(is_stateless=True)})


@to_tf.op("toy.shorter")
def compare_length(x, *, length):
    return tf.Less(tf.Sqrt(tf.Sum(tf.Square(x), [0])), length)


@module_pass("toy-to-tf")
def toy_to_tf(module):
    """Convert the toy dialect to tf."""
    to_tf.apply(module)
