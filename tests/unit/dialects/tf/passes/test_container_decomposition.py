"""Seeded programs of pushes, pops, reads and writes, in calls, branches and loops, keep their results."""

import random
import sys
from itertools import count
from typing import NamedTuple

import pytest

from tfx_opt import DiagnosticError, check_pipeline, parse, run_pipeline, to_text

PASSES = {
    "list": "tf-tensor-list-ops-decomposition",
    "reserved": "tf-tensor-list-ops-decomposition",
    "stack": "tf-stack-ops-decomposition",
    "array": "tf-tensor-array-ops-decomposition",
}
INT, FLAG, FLOW = "tensor<i32>", "tensor<i1>", "tensor<f32>"
CAPACITY = 200


class Typed(NamedTuple):
    name: str
    type: str


class State(NamedTuple):
    container: Typed
    total: Typed
    """All that was read goes into this, in a way that depends on the order."""
    size: Typed
    flag: Typed


def names(values):
    return ", ".join(value.name for value in values)


def types(values):
    return ", ".join(value.type for value in values)


class Program:
    """No block pops more than it pushed, and the container starts with one element, so no op can fail."""

    def __init__(self, seed, kind, form):
        self.random, self.kind, self.in_regions = random.Random(seed), kind, form == "region"
        self.shape = self.random.choice([[], [3], [2, 2]])
        self.element = f"tensor<{''.join(f'{size}x' for size in self.shape)}f32>"
        self.is_resource = kind in ("stack", "array")
        self.handle = "tensor<!tf_type.resource>" if self.is_resource else f"tensor<!tf_type.variant<{self.element}>>"
        self.numbers, self.lines, self.functions = count(), [], []

    def fresh(self, type):
        return Typed(f"%v{next(self.numbers)}", type)

    def op(self, name, operands, result_types, attributes="", regions=()):
        results = [self.fresh(type) for type in result_types]
        head = f"{names(results)} = " if results else ""
        inside = f" ({', '.join(regions)})" if regions else ""
        signature = f"({types(operands)}) -> ({types(results)})"
        self.lines.append(f'{head}"tf.{name}"({names(operands)}){inside} {{{attributes}}} : {signature}')
        return results[0] if len(results) == 1 else results

    def constant(self, value, type=INT):
        return self.op("Const", [], [type], f"value = dense<{value}> : {type}")

    def element_shape(self):
        return self.constant(self.shape or "", f"tensor<{len(self.shape)}xi32>")

    def plus(self, number, step):
        return self.op("AddV2", [number, self.constant(step)], [INT])

    def absorb(self, state, item):
        halved = self.op("Mul", [state.total, self.constant(0.5, FLOW)], [self.element])
        return state._replace(total=self.op("Sub", [item, halved], [self.element]))

    def create(self):
        capacity = self.constant(CAPACITY)
        if self.kind == "stack":
            return self.op("StackV2", [capacity], [self.handle], "elem_type = f32")
        if self.kind == "array":
            return self.op("TensorArrayV3", [capacity], [self.handle, FLOW], "dtype = f32, clear_after_read = false")[0]
        name = "EmptyTensorList" if self.kind == "list" else "TensorListReserve"
        return self.op(name, [self.element_shape(), capacity], [self.handle])

    def append(self, state):
        container, item = state.container, self.op("Cos", [state.total], [self.element])
        if self.kind == "list":
            container = self.op("TensorListPushBack", [container, item], [self.handle])
        elif self.kind == "reserved":
            container = self.op("TensorListSetItem", [container, state.size, item], [self.handle])
        elif self.kind == "stack":
            self.op("StackPushV2", [container, item], [self.element])
        else:
            self.op("TensorArrayWriteV3", [container, state.size, item, self.constant(0.0, FLOW)], [FLOW])
        return self.absorb(state._replace(container=container, size=self.plus(state.size, 1)), item)

    def pop(self, state):
        container = state.container
        if self.kind == "stack":
            item = self.op("StackPopV2", [container], [self.element])
        else:
            operands = [container, self.element_shape()]
            container, item = self.op("TensorListPopBack", operands, [self.handle, self.element])
        return self.absorb(state._replace(container=container, size=self.plus(state.size, -1)), item)

    def read(self, state):
        if self.kind == "stack":
            return state._replace(container=self.op("Identity", [state.container], [self.handle]))
        index = self.op("FloorMod", [self.constant(self.random.randrange(99)), state.size], [INT])
        if self.kind == "array":
            item = self.op("TensorArrayReadV3", [state.container, index, self.constant(0.0, FLOW)], [self.element])
        else:
            item = self.op("TensorListGetItem", [state.container, index, self.element_shape()], [self.element])
        return self.absorb(state, item)

    def use_whole(self, state):
        """Add up a list, or add to a gradient of an array."""
        if self.kind == "stack":
            return state
        zero = self.constant(0)
        if self.kind == "array":
            flow, source = self.constant(0.0, FLOW), f'source = "{self.random.choice("ab")}"'
            gradient, _ = self.op("TensorArrayGradV3", [state.container, flow], [self.handle, FLOW], source)
            self.op("TensorArrayWriteV3", [gradient, zero, state.total, flow], [FLOW])
            return self.absorb(state, self.op("TensorArrayReadV3", [gradient, zero, flow], [self.element]))
        rows = self.op("TensorListStack", [state.container, self.element_shape()], [self.element.replace("<", "<?x")])
        state = self.absorb(state, self.op("Sum", [rows, zero], [self.element]))
        length = self.op("TensorListLength", [state.container], [INT])
        return self.absorb(state, self.op("Cast", [length], [FLOW]))

    def block(self, state, depth):
        pushed = 0
        for _ in range(self.random.randint(2, 5)):
            steps = [self.append, self.append, self.read, self.use_whole]
            steps += [self.pop] * 2 if pushed and self.kind in ("list", "stack") else []
            if depth and self.random.random() < 0.5:
                state = self.random.choice([self.call, self.branch, self.loop])(state, depth - 1)
            else:
                step = self.random.choice(steps)
                pushed += (step == self.append) - (step == self.pop)
                state = step(state)
        return state

    def nested(self, build, arguments, end):
        outer, self.lines = self.lines, []
        results = build(arguments)
        self.lines.append(f'"{end}"({names(results)}) : ({types(results)}) -> ()')
        text, self.lines = "\n".join(self.lines), outer
        return ", ".join(f"{value.name}: {value.type}" for value in arguments), results, text

    def function(self, like, build, name=None):
        header, results, text = self.nested(build, [self.fresh(value.type) for value in like], "func.return")
        symbol = name or f"@f{next(self.numbers)}"
        self.functions.append(
            f"func.func {'' if name else 'private'} {symbol}({header}) -> ({types(results)}) {{\n{text}\n}}"
        )
        return symbol

    def region(self, like, build):
        header, _, text = self.nested(build, [self.fresh(value.type) for value in like], "tf.Yield")
        return f"{{\n^bb0({header}):\n{text}\n}}"

    def captured(self, state):
        """The part of the state that regions do not pass on."""
        return list(state[:1]) if self.is_resource and self.in_regions else []

    def call(self, state, depth):
        callee = self.function(state, lambda arguments: self.block(State(*arguments), depth))
        attributes = f'f = {callee}, config = "", config_proto = "", executor_type = ""'
        for _ in range(self.random.randint(1, 2)):
            state = State(*self.op("StatefulPartitionedCall", state, [value.type for value in state], attributes))
        return state

    def branch(self, state, depth):
        name, ways = self.random.choice([("If", 2), ("Case", 3)])
        chooser = state.flag if name == "If" else self.op("FloorMod", [state.size, self.constant(3)], [INT])
        kept = self.captured(state)
        result_types = [value.type for value in state[len(kept) :]]
        if self.in_regions:
            regions = [self.region([], lambda _: self.block(state, depth)[len(kept) :]) for _ in range(ways)]
            return State(*kept, *self.op(f"{name}Region", [chooser], result_types, "is_stateless = false", regions))
        found = [self.function(state, lambda arguments: self.block(State(*arguments), depth)) for _ in range(ways)]
        listed = "then_branch = {}, else_branch = {}" if name == "If" else "branches = [{}, {}, {}]"
        return State(*self.op(name, [chooser, *state], result_types, listed.format(*found) + ", is_stateless = false"))

    def loop(self, state, depth):
        kept = self.captured(state)
        operands = [self.constant(self.random.randint(0, 3)), *state[len(kept) :]]

        def condition(arguments):
            return [self.op("Greater", [arguments[0], self.constant(0)], [FLAG])]

        def body(arguments):
            return [self.plus(arguments[0], -1), *self.block(State(*kept, *arguments[1:]), depth)[len(kept) :]]

        name, attributes, regions = "While", "is_stateless = false", []
        if self.in_regions:
            name, regions = "WhileRegion", [self.region(operands, condition), self.region(operands, body)]
        else:
            attributes += f", cond = {self.function(operands, condition)}, body = {self.function(operands, body)}"
        return State(*kept, *self.op(name, operands, [value.type for value in operands], attributes, regions)[1:])

    def text(self):
        def main(arguments):
            state = self.append(State(self.create(), arguments[0], self.constant(0), arguments[1]))
            state = self.use_whole(self.read(self.block(state, depth=2)))
            return (self.pop(state) if self.kind == "stack" else state)[1:3]

        self.function([Typed("", self.element), Typed("", FLAG)], main, "@main")
        return "\n".join(self.functions)


def check(seed, kind, form):
    module = parse(Program(seed, kind, form).text(), filename=f"{kind}-{form}-{seed}.mlir")
    assert check_pipeline(module, PASSES[kind], safe=True)["main"].is_complete
    text = to_text(module)
    assert not any(word in text for word in ("TensorList", "TensorArray", "tf.Stack", "variant", "_decomposed"))


@pytest.mark.parametrize("form", ["functional", "region"])
@pytest.mark.parametrize("kind", PASSES)
def test_a_random_program_keeps_its_results(kind, form):
    for seed in range(4):
        check(seed, kind, form)


def test_calls_that_are_nested_too_deeply_are_an_error():
    program = Program(0, "list", "functional")

    def passing_to(callee):
        attributes = f'f = {callee}, config = "", config_proto = "", executor_type = ""'
        return lambda arguments: program.op("PartitionedCall", arguments, [], attributes)

    callee = program.function([Typed("", program.handle)], lambda _: [])
    for _ in range(sys.getrecursionlimit() // 4):
        callee = program.function([Typed("", program.handle)], passing_to(callee))
    program.function([], lambda _: passing_to(callee)([program.create()]), "@main")
    with pytest.raises(DiagnosticError, match="too many nested calls"):
        run_pipeline(parse("\n".join(program.functions)), PASSES["list"])
