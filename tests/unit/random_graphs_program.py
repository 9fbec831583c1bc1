"""Chooses the statements of a random program. A `Scope` of `random_graphs_forms` spells them."""

import itertools
import random
from typing import NamedTuple

MATRIX, SCALAR, INDEX, FLAG = "tensor<2x2xf32>", "tensor<f32>", "tensor<i32>", "tensor<i1>"
HANDLE = f"tensor<!tf_type.resource<{MATRIX}>>"
MAX_DEPTH = 2


class Value(NamedTuple):
    name: str
    type: str
    scope: object = None


def names(values):
    return ", ".join(value.name for value in values)


def types(values):
    return ", ".join(value.type for value in values)


def typed(values):
    return f"{names(values)} : {types(values)}" if values else ""


def parameters(values):
    return ", ".join(f"{value.name}: {value.type}" for value in values)


class Context(NamedTuple):
    """What a statement may use."""

    tensors: list
    variables: list
    flag: Value
    index: Value
    depth: int

    def values(self):
        return [*self.tensors, *self.variables, self.flag, self.index]

    def rebuilt(self, values):
        """The same context one level down, made of other values."""
        count = len(self.tensors)
        return Context(list(values[:count]), list(values[count:-2]), values[-2], values[-1], self.depth + 1)


class Generator:
    def __init__(self, seed, form, variables, unranked):
        self.random = random.Random(f"{seed} {form.__name__}")
        self.form = form
        self.has_variables = variables
        self.tensor = "tensor<*xf32>" if unranked else MATRIX
        self.functions = []
        self._numbers = itertools.count()

    def fresh(self, stem="%v"):
        return f"{stem}{next(self._numbers)}"

    def module(self, size):
        def main(scope, arguments):
            tensors, (flag, index), variables = arguments[:2], arguments[2:4], arguments[4:]
            if variables:
                variables += scope.op("tf.VarHandleOp", [], [HANDLE], 'container = "", shared_name = "state"')
            tensors = [self.apply(scope, "tf.Identity", tensor) for tensor in tensors]
            context = Context(tensors, variables, flag, index, 0)
            scope.form_specific(context)
            self.statements(scope, context, size)
            return [self.summary(scope, context), context.tensors[-1], self.pick(context)]

        inputs = [MATRIX, MATRIX, FLAG, INDEX] + [HANDLE] * (2 * self.has_variables)
        feeds = ",".join(["x", "y", "flag", "index", "u", "w"][: len(inputs)])
        entry = f'attributes {{tf.entry_function = {{control_outputs = "", inputs = "{feeds}", outputs = "a,b,c"}}}} '
        self.function(inputs, main, "@main", entry)
        versions = "tf.versions = {bad_consumers = [], min_consumer = 0 : i32, producer = 2474 : i32}"
        return "\n".join([f"module attributes {{{versions}}} {{", *reversed(self.functions), "}", ""])

    def function(self, inputs, build, symbol=None, attributes=""):
        """Add a function whose results are `build(scope, arguments)`, and return its symbol."""
        scope = self.form(self)
        arguments = [scope.value(type) for type in inputs]
        results = build(scope, list(arguments))
        head = symbol or f"private {(symbol := self.fresh('@f'))}"
        body = "\n".join(f"  {line}" for line in scope.function_body(results))
        self.functions.append(
            f"func.func {head}({parameters(arguments)}) -> ({types(results)}) {attributes}{{\n{body}\n}}"
        )
        return symbol

    # Expressions

    def pick(self, context):
        """Mostly a recent tensor, so that chains form."""
        return self.random.choice(context.tensors[-3:] if self.random.random() < 0.6 else context.tensors)

    def apply(self, scope, name, *operands, type=None, attributes=""):
        return scope.op(name, operands, [type or self.tensor], attributes)[0]

    def constant(self, scope, value, type):
        return self.apply(scope, "tf.Const", type=type, attributes=f"value = dense<{value}> : {type}")

    def summary(self, scope, context):
        """A tensor that depends on many of the others, so that a mistake in one of them shows."""
        total = context.tensors[-1]
        for tensor in self.random.sample(context.tensors, min(len(context.tensors), 4 - context.depth)):
            total = self.apply(scope, "tf.Sub", tensor, total)
        return self.apply(scope, "tf.Sin", total)

    def predicate(self, scope, context):
        choice = self.random.random()
        if choice < 0.35:
            return context.flag
        if choice < 0.45:
            return self.constant(scope, self.random.choice(["true", "false"]), FLAG)
        axes = self.constant(scope, "[0, 1]", "tensor<2xi32>")
        total = self.apply(scope, "tf.Sum", self.pick(context), axes, type=SCALAR)
        return self.apply(scope, "tf.Greater", total, self.constant(scope, 0.123, SCALAR), type=FLAG)

    # Statements

    def statements(self, scope, context, count):
        menu = {self.binary: 5, self.unary: 3, self.with_constant: 3, self.rearrange: 1, self.repeat: 1}
        if context.variables:
            menu |= {self.read: 3, self.write: 4}
        if context.depth < MAX_DEPTH:
            menu |= {self.branch: 2, self.loop: 1.5, self.call: 1, self.form_specific: 2}
        for statement in self.random.choices(list(menu), list(menu.values()), k=count):
            statement(scope, context)

    def block(self, scope, context, count):
        """A few statements, and `count` tensors from them."""
        self.statements(scope, context, self.random.randint(1, 3))
        return [self.summary(scope, context), *[self.pick(context) for _ in range(count - 1)]]

    def narrowed(self, context, with_variables=True):
        """Part of the context, for a nested block."""
        count = self.random.randint(0, len(context.variables)) if with_variables else 0
        tensors = [self.pick(context), self.pick(context)]
        return context._replace(tensors=tensors, variables=self.random.sample(context.variables, count))

    def binary(self, scope, context):
        name = self.random.choice(["AddV2", "Sub", "Sub", "Mul", "Maximum", "MatMul"])
        result = self.apply(scope, f"tf.{name}", self.pick(context), self.pick(context))
        context.tensors.append(self.apply(scope, "tf.Tanh", result) if "Mul" in name else result)

    def unary(self, scope, context):
        name = self.random.choice(["Neg", "Neg", "Identity", "Tanh", "Relu", "Abs", "Cos"])
        context.tensors.append(self.apply(scope, f"tf.{name}", self.pick(context)))

    def with_constant(self, scope, context):
        matrix = [[self.random.randint(-4, 4) / 2 for _ in range(2)] for _ in range(2)]
        value, type = self.random.choice([(0.0, MATRIX), (1.0, SCALAR), (0.5, SCALAR), (matrix, MATRIX)])
        constant = self.constant(scope, value, type)
        if self.random.random() < 0.3:
            constant = self.apply(scope, "tf.Neg", constant, type=type)
        operands = self.random.sample([constant, self.pick(context)], 2)
        context.tensors.append(self.apply(scope, self.random.choice(["tf.AddV2", "tf.Sub", "tf.Mul"]), *operands))

    def rearrange(self, scope, context):
        tensor = self.pick(context)
        if self.random.random() < 0.5:
            result = self.apply(scope, "tf.Transpose", tensor, self.constant(scope, "[1, 0]", "tensor<2xi32>"))
        else:
            shape = self.apply(scope, "tf.Shape", self.pick(context), type="tensor<2xi32>")
            row = "tensor<4xf32>" if self.tensor == MATRIX else self.tensor
            flat = self.apply(scope, "tf.Reshape", tensor, self.constant(scope, -1, "tensor<1xi32>"), type=row)
            result = self.apply(scope, "tf.Reshape", flat, shape)
        context.tensors.append(result)

    def repeat(self, scope, context):
        """The same op twice, and once with its operands exchanged."""
        left, right = self.pick(context), self.pick(context)
        for operands in ((left, right), (right, left), (left, right)):
            context.tensors.append(self.apply(scope, "tf.Sub", *operands))

    def read(self, scope, context):
        context.tensors.extend(scope.op("tf.ReadVariableOp", [self.random.choice(context.variables)], [self.tensor]))

    def write(self, scope, context):
        name = self.random.choice(["tf.AssignVariableOp", "tf.AssignVariableOp", "tf.AssignAddVariableOp"])
        scope.op(name, [self.random.choice(context.variables), self.pick(context)], [])

    def branch(self, scope, context):
        count = self.random.randint(1, 2)
        selector = context.index if self.random.random() < 0.25 else self.predicate(scope, context)
        context.tensors.extend(scope.branch(selector, self.narrowed(context), count))

    def loop(self, scope, context):
        limit = context.index if self.random.random() < 0.3 else self.constant(scope, self.random.randint(0, 3), INDEX)
        context.tensors.extend(scope.loop(self.narrowed(context)._replace(index=limit)))

    def call(self, scope, context):
        name = self.random.choice(["func.call", "tf.StatefulPartitionedCall", "tf.PartitionedCall", "tf.LegacyCall"])
        inner = self.narrowed(context, with_variables=name in ("func.call", "tf.StatefulPartitionedCall"))
        callee = self.outlined(inner, 1)
        attributes = f"callee = {callee}" if name == "func.call" else f"f = {callee}"
        attributes += ', config = "", config_proto = "", executor_type = ""' * ("Partitioned" in name)
        context.tensors.extend(scope.op(name, inner.values(), [self.tensor], attributes))

    def outlined(self, context, count):
        """A function from the values of `context` to `count` tensors."""
        inputs = [value.type for value in context.values()]
        return self.function(inputs, lambda scope, arguments: self.block(scope, context.rebuilt(arguments), count))

    def form_specific(self, scope, context):
        scope.form_specific(context)

    # The parts of a loop, which carries a counter and two tensors, and stops at `context.index`

    def loop_test(self, scope, counter, limit):
        return self.apply(scope, "tf.Less", counter, limit, type=FLAG)

    def loop_step(self, scope, counter, context):
        tensors = self.block(scope, context, 2)
        return [self.apply(scope, "tf.AddV2", counter, self.constant(scope, 1, INDEX), type=INDEX), *tensors]
