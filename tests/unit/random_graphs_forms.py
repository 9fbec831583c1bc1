"""The forms in which a random program can be spelled. Each class is a block of statements in one of them."""

from random_graphs_program import FLAG, HANDLE, INDEX, Context, Value, names, parameters, typed, types

CONTROL = "!tf_executor.control"
DEVICES = [f"/job:worker/replica:0/task:0/device:{device}" for device in ("CPU:0", "GPU:0", "GPU:1")]


def generic(name, operands, result_types, attributes="", regions=()):
    bodies = f" ({', '.join(regions)})" if regions else ""
    return f'"{name}"({names(operands)}){bodies} {{{attributes}}} : ({types(operands)}) -> ({", ".join(result_types)})'


def stateless(context):
    return f"is_stateless = {'false' if context.variables else 'true'}"


class Functional:
    """Ops in order, with control flow as functions."""

    def __init__(self, generator):
        self.generator = generator
        self.random = generator.random
        self.lines = []

    def value(self, type):
        return Value(self.generator.fresh(), type, self)

    def define(self, result_types, text):
        results = [self.value(type) for type in result_types]
        self.lines += (f"{names(results)} = {text}" if results else text).splitlines()
        return results

    def op(self, name, operands, result_types, attributes="", regions=()):
        return self.define(result_types, generic(name, operands, result_types, attributes, regions))

    def function_body(self, results):
        return [*self.lines, f"func.return {typed(results)}"]

    def form_specific(self, context):
        self.random.choice([self.generator.branch, self.generator.loop])(self, context)

    def branch(self, selector, context, count):
        arms = [self.generator.outlined(context, count) for _ in range(2 if selector.type == FLAG else 3)]
        name, attributes = "tf.Case", f"branches = [{', '.join(arms)}]"
        if selector.type == FLAG:
            name, attributes = "tf.If", f"then_branch = {arms[0]}, else_branch = {arms[1]}"
        results = [self.generator.tensor] * count
        return self.op(name, [selector, *context.values()], results, f"{attributes}, {stateless(context)}")

    def loop(self, context):
        generator = self.generator
        operands = [generator.constant(self, 0, INDEX), *context.values()]
        carried = [value.type for value in operands]

        def step(scope, arguments):
            return generator.loop_step(scope, arguments[0], context.rebuilt(arguments[1:])) + arguments[3:]

        test = generator.function(carried, lambda scope, given: [generator.loop_test(scope, given[0], given[-1])])
        attributes = f"cond = {test}, body = {generator.function(carried, step)}, {stateless(context)}"
        return self.op("tf.While", operands, carried, attributes)[1:3]


class Regions(Functional):
    """Ops in order, with control flow as regions."""

    def body(self, inputs, build, end="tf.Yield", form=None):
        scope = (form or type(self))(self.generator)
        arguments = [scope.value(type) for type in inputs]
        scope.op(end, build(scope, *arguments), [])
        label = [f"^bb0({parameters(arguments)}):"] if arguments else []
        return "\n".join(["{", *label, *[f"  {line}" for line in scope.lines], "}"])

    def block(self, context, count, **keywords):
        inner = context.rebuilt(context.values())
        return self.body([], lambda scope: self.generator.block(scope, inner, count), **keywords)

    def branch(self, selector, context, count):
        name, arms = ("tf.IfRegion", 2) if selector.type == FLAG else ("tf.CaseRegion", 3)
        regions = [self.block(context, count) for _ in range(arms)]
        return self.op(name, [selector], [self.generator.tensor] * count, stateless(context), regions)

    def loop(self, context):
        generator = self.generator
        operands = [generator.constant(self, 0, INDEX), *context.tensors]
        carried = [value.type for value in operands]

        def step(scope, counter, *tensors):
            return generator.loop_step(scope, counter, context.rebuilt([*tensors, *context.values()[2:]]))

        test = self.body(carried, lambda scope, counter, *_: [generator.loop_test(scope, counter, context.index)])
        return self.op("tf.WhileRegion", operands, carried, stateless(context), [test, self.body(carried, step)])[1:]


class Clustered(Regions):
    """Regions, among them clusters, launches and parallel regions."""

    def form_specific(self, context):
        generator, inner = self.generator, self.generator.narrowed(context)
        name = self.random.choice(["cluster", "cluster", "launch", "parallel_execute"])
        if name == "parallel_execute":  # The two regions share no variable.
            parts = [inner._replace(variables=inner.variables[side::2]) for side in range(2)]
            regions = [self.block(part, 1, end="tf_device.return", form=Regions) for part in parts]
        else:
            regions = [self.block(inner, 2, end="tf_device.return", form=Regions)]
        attributes = f'device = "{self.random.choice(DEVICES)}"' if name == "launch" else ""
        context.tensors.extend(self.op(f"tf_device.{name}", [], [generator.tensor] * 2, attributes, regions))


class Replicated(Regions):
    """Regions, and at the top level two replicas, which each have a variable of their own."""

    def form_specific(self, context):
        generator = self.generator
        if context.depth:
            super().form_specific(context)
            return
        replicated = [generator.pick(context), generator.pick(context), *context.variables[:2]]
        captured = generator.pick(context)

        def replica(scope, own, *others):
            *variables, packed = others
            inner = Context([captured, packed, own], variables, context.flag, context.index, 1)
            generator.statements(scope, inner, 2)
            launched = scope.block(inner, 1, end="tf_device.return")
            inner.tensors.extend(scope.op("tf_device.launch", [], [own.type], 'device = "CORE_0"', [launched]))
            return generator.block(scope, inner, 2)

        inputs = [value.type for value in replicated[::2]] + [generator.tensor]
        devices = f'devices = {{CORE_0 = ["{DEVICES[1]}", "{DEVICES[2]}"]}}'
        attributes = f"n = 2 : i32, {devices}, operandSegmentSizes = array<i32: {len(replicated)}, 1>"
        body = self.body(inputs, replica, end="tf_device.return", form=Regions)
        operands = [*replicated, generator.pick(context)]
        context.tensors.extend(self.op("tf_device.replicate", operands, [generator.tensor] * 4, attributes, [body]))


class Executor(Functional):
    """A graph with an island for each op, and the control edges that order its variables, plus a few more."""

    def __init__(self, generator):
        super().__init__(generator)
        self.last_write = {}
        self.reads = {}
        self.controls = []

    def node(self, result_types, text):
        *results, control = self.define([*result_types, CONTROL], text)
        return results, control

    def executor_op(self, name, operands, result_types, attributes=""):
        return self.node(result_types, generic(f"tf_executor.{name}", operands, [*result_types, CONTROL], attributes))

    def pending(self, variables=None):
        """The controls that a write to these variables, or the end of the block, must wait for."""
        variables = {**self.last_write, **self.reads} if variables is None else variables
        groups = [self.reads.get(variable) or self.last_write.get(variable, []) for variable in variables]
        return list(dict.fromkeys(control for group in groups for control in group))

    def wrote(self, variables, control):
        for variable in variables:
            self.last_write[variable], self.reads[variable] = [control], []

    def island(self, name, operands, result_types, attributes="", controls=()):
        waits = f"({names(dict.fromkeys(controls))})" if controls else ""
        return self.node(
            result_types, f"tf_executor.island{waits} wraps {generic(name, operands, result_types, attributes)}"
        )

    def op(self, name, operands, result_types, attributes=""):
        variables = [operand for operand in operands if operand.type == HANDLE]
        is_read = name == "tf.ReadVariableOp"
        controls = list(self.last_write.get(variables[0], [])) if is_read else self.pending(variables)
        if self.controls and self.random.random() < 0.1:
            controls.append(self.random.choice(self.controls))
        results, control = self.island(name, operands, result_types, attributes, controls)
        self.controls.append(control)
        if is_read:
            self.reads.setdefault(variables[0], []).append(control)
        else:
            self.wrote(variables, control)
        return results

    def function_body(self, results):
        outputs = [self.value(result.type) for result in results]
        nodes = [f"  {line}" for line in [*self.lines, f"tf_executor.fetch {typed([*results, *self.pending()])}"]]
        return [f"{names(outputs)} = tf_executor.graph {{", *nodes, "}", f"func.return {typed(outputs)}"]


class V1(Executor):
    """A graph with Switch and Merge for branches, and frames for loops, built as TensorFlow 1 builds them."""

    def __init__(self, generator, parent=None, bring_in=None):
        super().__init__(generator)
        self.parent = parent
        self.lines = parent.lines if parent else []
        self.bring_in = bring_in
        """Makes the Switch or the Enter through which a value of the parent arrives."""
        self.brought = {}
        self.pivot = []
        """The control that is live exactly when this branch or iteration runs."""

    def local(self, value):
        if value.scope is self:
            return value
        if value not in self.brought:
            self.brought[value] = self.bring_in(self.parent.local(value))
        return self.brought[value]

    def island(self, name, operands, result_types, attributes="", controls=()):
        is_guarded = any(operand.scope is self for operand in operands)
        controls = [*controls, *([] if is_guarded else self.pivot)]
        return super().island(name, [self.local(operand) for operand in operands], result_types, attributes, controls)

    def forward(self, value, controls=()):
        (result,), control = self.island("tf.Identity", [value], [value.type], "", controls)
        return result, control

    def switch(self, value, selector, controls=()):
        operands = [value, selector, *controls]
        if selector.type == FLAG:
            return self.executor_op("Switch", operands, [value.type] * 2)[0]
        return self.executor_op("_SwitchN", operands, [value.type] * 3, "num_outs = 3 : i64")[0]

    def branch(self, selector, context, count):
        selector, _ = self.forward(selector)
        arms = []
        for side, guard in enumerate(self.switch(selector, selector, self.pending(context.variables))):
            arm = V1(self.generator, self, lambda value, side=side: self.switch(value, selector)[side])
            arm.pivot = [arm.forward(guard._replace(scope=arm))[1]]
            results = self.generator.block(arm, context.rebuilt(context.values()), count)
            arms.append([arm.forward(results[0], arm.pending())[0], *[arm.local(result) for result in results[1:]]])
        merges = [self.executor_op("Merge", sides, [sides[0].type, INDEX]) for sides in zip(*arms)]
        self.wrote(context.variables, merges[0][1])
        return [results[0] for results, _ in merges]

    def loop(self, context):
        generator, frame = self.generator, f'frame_name = "{self.generator.fresh("loop")}"'

        def enter(value, controls=(), attributes=", is_constant = true"):
            return self.executor_op("Enter", [value, *controls], [value.type], frame + attributes)[0][0]

        head, body = V1(generator, self, enter), V1(generator, self, enter)
        body.brought = head.brought
        merged, tokens = [], []
        for value in [generator.constant(self, 0, INDEX), *context.tensors]:
            entered = enter(self.local(value), self.pivot + ([] if merged else self.pending(context.variables)), "")
            source = f"tf_executor.NextIteration.Source : {value.type}"
            (again, token), _ = self.node([value.type, "!tf_executor.token"], source)
            merged.append(head.executor_op("Merge", [entered, again], [value.type, INDEX])[0][0])
            tokens.append(token)
        (goes_on,), _ = head.executor_op("LoopCond", [generator.loop_test(head, merged[0], context.index)], [FLAG])
        sides = [body.switch(value, goes_on) for value in merged]
        counter, pivot = body.forward(sides[0][1])
        body.pivot = [pivot]
        inner = context.rebuilt([*[side[1] for side in sides[1:]], *context.values()[2:]])
        for token, value in zip(tokens, generator.loop_step(body, counter, inner)):
            value, _ = body.forward(value, body.pending() if token is tokens[0] else ())
            self.lines.append(f"tf_executor.NextIteration.Sink[{token.name}] {value.name} : {value.type}")
        exits = [self.executor_op("Exit", [side[0]], [side[0].type]) for side in sides]
        self.wrote(context.variables, exits[0][1])
        return [results[0] for results, _ in exits[1:]]


FORMS = {
    "functional": Functional,
    "region": Regions,
    "executor": Executor,
    "v1": V1,
    "replicated": Replicated,
    "clustered": Clustered,
}
