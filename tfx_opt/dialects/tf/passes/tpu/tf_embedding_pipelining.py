from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.tpu.embedding_loop import PHASE, EmbeddingLoop, find_embedding_loop, marked_ops
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import STRING, is_resource
from tfx_opt.dialects.tf.ops.tpu_ops import REPLICATED_INPUT, REPLICATED_OUTPUT
from tfx_opt.dialects.tf.transforms.casts import cast_all, cast_to
from tfx_opt.dialects.tf.transforms.tpu.embedding_stages import (
    Stage,
    Stages,
    build_call,
    make_cluster,
    split_into_stages,
)
from tfx_opt.dialects.tf.transforms.wrapping import region_of
from tfx_opt.ir import (
    I1,
    AttributeLike,
    Block,
    Builder,
    DenseStringsAttr,
    SymbolRefAttr,
    SymbolTable,
    TensorType,
    Value,
)
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.outline import copy_into_function, outline_region

_FLAG = TensorType((), I1)
_TOO_SHORT = "Auto-pipelining requires at least two steps."

Step = dict[Value, Value]
"""What each value of the old loop's body is in one iteration, as far as that has been computed."""


@module_pass("tf-embedding-pipelining")
def pipeline_steps(module: Module) -> None:
    """Overlap the steps of a training loop with embeddings, so that both kinds of TPU core stay busy.

    The body is split as by `tf-embedding-sequencing`. One iteration of the new loop then updates the
    tables for step i-2, runs the dense model for step i-1, and looks rows up for step i. So lookups see
    tables that are one update behind, which is what `_embedding_pipelining` asks for.

    The loop must run at least twice, which a `tf.Assert` checks. Its condition may not depend on the
    dense model. Ops marked `forward_sequential` or `backward_sequential` turn the pass off, and so does a
    `tf.WriteSummary`, because a graph with summaries usually runs for one step.
    """
    marked = marked_ops(module)
    is_sequential = any((op.get_str(PHASE) or "").endswith("_sequential") for op in marked)
    if marked and not is_sequential and not any(module.walk("tf.WriteSummary")):
        found = find_embedding_loop(module, marked)
        _Pipeline(found, split_into_stages(found), SymbolTable(module)).build()


class _Pipeline:
    def __init__(self, found: EmbeddingLoop, stages: Stages, table: SymbolTable) -> None:
        self.found, self.stages, self.table = found, stages, table
        self.location = found.loop.location
        self.arguments: list[Value] = list(found.body.arguments)
        self.updates = dict(zip(self.arguments, found.body.body.terminator.operands))
        self._check_lag()
        host = stages.host
        self.host_function = copy_into_function(host.ops, "non_tpu", host.inputs, host.outputs, self.location)
        table.insert(self.host_function)

    def _check_lag(self) -> None:
        """The next step starts before this one's dense model and backward pass have run."""
        backward, core = set(self.stages.backward.outputs), set(self.stages.core.outputs)
        tested = {argument.index for argument in self.found.cond.arguments if argument.is_used}
        for argument, update in self.updates.items():
            if update in backward:
                problem = "comes from the backwards pass"
            elif update in core and (argument.index in tested or self.found.cond.is_declaration):
                problem = "comes from the dense model, and the condition uses it"
            else:
                continue
            error = self.found.loop.error(f"cannot be pipelined: its value #{argument.index} {problem}")
            raise error.hint("mark the embedding ops 'forward_sequential' and 'backward_sequential'")

    def build(self) -> None:
        loop, (_, forward, core, backward) = self.found.loop, self.stages
        build = Builder.before(loop)
        first: Step = dict(zip(self.arguments, cast_all(build, loop.operands, self.found.body.type.inputs)))
        flags = [self._test(build, first)]
        self._run_host(build, first)
        self._run_alone(build, "start_step_0", [forward, core], first, flags[0], f"[StartStep0] {_TOO_SHORT}")
        second = self._next_step(build, first)
        flags.append(self._test(build, second))
        self._run_host(build, second)
        self._run_alone(build, "start_step_1", [forward], second, flags[1], f"[StartStep1] {_TOO_SHORT}")
        third = self._next_step(build, second)
        flags.append(self._test(build, third))
        (older, old, last), flags = self._unpack(self._build_loop(build, self._pack([first, second, third], flags)))
        self._run_alone(build, "finish_step_nm2", [backward], older, flags[0], f"[FinishStepNm2] {_TOO_SHORT}")
        self._run_alone(build, "finish_step_nm1", [core, backward], old, flags[1], _TOO_SHORT)
        self._catch_up(build, last, old)
        loop.replace_with(cast_all(build, [last[argument] for argument in self.arguments], loop.result_types))
        self.table.erase(self.found.body)

    # One step

    def _test(self, build: Builder, step: Step) -> Value:
        (flag,) = build_call(build, self.found.cond, [step[argument] for argument in self.arguments])
        return flag if flag.type is _FLAG else build("tf.ToBool", flag, type=_FLAG)

    def _run_host(self, build: Builder, step: Step) -> None:
        host = self.stages.host
        step.update(zip(host.outputs, build_call(build, self.host_function, [step[value] for value in host.inputs])))

    def _next_step(self, build: Builder, step: Step) -> Step:
        """An argument that the dense model has yet to compute keeps its old value for now."""
        return {
            argument: cast_to(build, step.get(update, step[argument]), argument.type)
            for argument, update in self.updates.items()
        }

    def _catch_up(self, build: Builder, step: Step, previous: Step) -> None:
        """Fill in the arguments that come from the previous step's dense model, now that it has run."""
        late = set(self.stages.core.outputs)
        for argument, update in self.updates.items():
            if update in late:
                step[argument] = cast_to(build, previous[update], argument.type)

    def _run_alone(self, build: Builder, name: str, stages: list[Stage], step: Step, flag: Value, message: str) -> None:
        """Call a new function that runs some stages of one step as a single cluster."""
        text = build_constant(build, DenseStringsAttr(TensorType((1,), STRING), (message.encode(),)))
        build.op("tf.Assert", [flag, text], (), {"summarize": 3})
        outputs = [value for stage in stages for value in stage.outputs]
        copies = dict(step)
        ops = [op.clone(copies) for stage in stages for op in stage.ops]
        region = region_of(ops, [copies[value] for value in outputs], self.location)
        inputs = region.captures()
        function = outline_region(region, name, inputs, self.location)
        self.table.insert(function)
        if ops:
            self._fuse(function)
        step.update(zip(outputs, build_call(build, function, inputs)))

    def _fuse(self, function: Func) -> None:
        """Within one cluster, a value need not go through the host, and a variable enters once."""
        make_cluster(function.body, self.found, f"{function.symbol}_repl_info")
        variables: dict[Value, Value] = {}
        for op in [op for op in function.body.ops if op.name == REPLICATED_INPUT and op.operands]:
            source = op.operands[0]
            if (output := source.defined_by(REPLICATED_OUTPUT)) and list(output.results) == list(op.operands):
                op.replace_with(output.operands)
            elif is_resource(source.type) and op.get_flag("is_packed") and source in variables:
                op.replace_with([variables[source]])
            elif op.get_flag("is_packed"):
                variables[source] = op.result

    # The new loop, which carries three steps: 0 has only its backward pass left, and 2 has not started.

    def _slots(self) -> list[tuple[int, Value]]:
        """Which value of which step each loop variable is. One that never changes is carried once."""
        host, forward, core, _ = self.stages
        changing = [argument for argument, update in self.updates.items() if update is not argument]
        groups = [
            (0, changing), (1, changing), (2, self.arguments),
            (0, forward.outputs), (1, forward.outputs), (0, core.outputs), (0, host.outputs), (1, host.outputs),
        ]  # fmt: skip
        return [(index, value) for index, values in groups for value in values]

    def _pack(self, steps: list[Step], flags: Sequence[Value]) -> list[Value]:
        return [*[steps[index][value] for index, value in self._slots()], *flags]

    def _unpack(self, carried: Sequence[Value]) -> tuple[list[Step], list[Value]]:
        steps: list[Step] = [{}, {}, {}]
        for (index, value), actual in zip(self._slots(), carried):
            steps[index][value] = actual
        return [steps[2] | step for step in steps], list(carried[-3:])

    def _build_loop(self, build: Builder, carried: list[Value]) -> Sequence[Value]:
        types = [value.type for value in carried]
        cond = Func.build("new_while_cond", types, [_FLAG], location=self.location)
        Builder(cond.body, location=self.location).op("func.return", cond.arguments[-1:])
        body = Func.build("new_while_body", types, types, location=self.location)
        attributes: dict[str, AttributeLike] = {
            "cond": SymbolRefAttr(self.table.insert(cond)),
            "body": SymbolRefAttr(self.table.insert(body)),
            "is_stateless": False,
            "parallel_iterations": self.found.loop.get_int("parallel_iterations") or 1,
            "_lower_using_switch_merge": True,
            "device": "",
        }
        self._fill_body(body.body)
        self._fuse(body)
        return build.op("tf.While", carried, types, attributes).results

    def _fill_body(self, block: Block) -> None:
        (older, old, new), flags = self._unpack(block.arguments)
        build = Builder(block, location=self.location)

        def run(stage: Stage, step: Step) -> None:
            for op in stage.ops:
                build.insert(op.clone(step))

        run(self.stages.backward, older)
        run(self.stages.core, old)
        self._catch_up(build, new, old)
        self._run_host(build, new)
        run(self.stages.forward, new)
        newer = self._next_step(build, new)
        build.op("func.return", self._pack([old, new, newer], [*flags[1:], self._test(build, newer)]))
