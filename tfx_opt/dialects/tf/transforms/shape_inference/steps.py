"""One step of inference for each kind of op, and the sweeps that take these steps through a function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tfx_opt.analysis.calls import (
    branches_of,
    call_arguments,
    callee_of,
    is_call,
    referenced_functions,
)
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.carried import CARRIED_PROGRAMS
from tfx_opt.dialects.tf.ops.host_function import parse_host_function
from tfx_opt.dialects.tf.ops.tf_executor import SINK
from tfx_opt.dialects.tf.ops.tf_type import HandleType, subtypes_of, with_element
from tfx_opt.dialects.tf.shapes.inference import answer
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.refinement import can_be_refined
from tfx_opt.dialects.tf.transforms.shape_inference import callees, handles, loop_types
from tfx_opt.dialects.tf.transforms.shape_inference.retyping import CASTS, accepts_refined_operands
from tfx_opt.ir import Diagnostic, Operation, TensorType, Type, Value
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, ControlFlow, Loop, RunsOnce
from tfx_opt.ir.spec import COMMUTATIVE
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.shapes.dims import ShapeError

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.transforms.shape_inference.driver import ModuleInference

Step = Callable[[Operation], None]

_EXACT_FORWARDERS = ("tf_executor.island", "tf_executor.graph", "tf_device.parallel_execute")


class Steps:
    """A sweep visits the stale ops in order. A step that looks beyond its op's operands leaves it stale."""

    def __init__(self, inference: ModuleInference) -> None:
        self._inference = inference
        self._retyper = inference.retyper
        self._stale = inference.retyper.stale
        self._symbols = inference.calls.symbols
        self._sent_to_host: set[Value] = set()
        self._answers: dict[tuple[object, ...], tuple[list[Type], object]] = {}
        self._reported: set[Operation] = set()
        # These have work to do even if their own results are fully known.
        self._outward: dict[str, Step] = {
            **dict.fromkeys(callees.DATASET_FUNCTION, self._dataset),
            **dict.fromkeys(callees.SCALAR_COMBINERS, self._scalar_combiner),
            "tf.XlaHostCompute": self._host_compute,
        }
        self._special: dict[str, Step] = {
            **self._outward,
            **dict.fromkeys(_EXACT_FORWARDERS, self._forward_exactly),
            **dict.fromkeys(CASTS, self._cast),
            **dict.fromkeys(handles.ELEMENT_SHAPE_OPERAND, self._new_list),
            **dict.fromkeys(("tf.Restore", "tf.RestoreV2"), self._restore),
            **dict.fromkeys(CARRIED_PROGRAMS.names(), self._carried_program),
            SINK: self._back_edge,
            "tf.VarHandleOp": self._variable,
            "tf.ZerosLike": self._zeros_like,
            "tf._XlaHostComputeMlir": self._embedded_host_compute,
        }

    def sweep_until_stable(self, function: Func) -> bool:
        """Whether a sweep changed nothing before the limit on sweeps was reached."""
        retyper, stale = self._retyper, self._stale
        ops = list(function.walk(post_order=True))[:-1]
        stale.update([op for op in ops if self._starts_stale(op)])
        schedule = self._schedule(ops)
        for _ in range(self._inference.max_iterations):
            before = retyper.changes
            self._inference.values.retry(function.arguments)
            self._inference.values.retry(result for op in ops for result in op.results)
            for op, step in schedule:
                if op in stale:
                    stale.remove(op)
                    step(op)
            if retyper.changes == before:
                return True
        return False

    def _starts_stale(self, op: Operation) -> bool:
        if op.name in _EXACT_FORWARDERS:
            return False
        for result in op.results:
            if can_be_refined(result.type):
                return True
        if ControlFlow in op.spec.kinds and (not op.regions or op.interface(Loop)):
            return True
        return op.name in self._outward or COMMUTATIVE in op.spec.traits

    def _schedule(self, ops: list[Operation]) -> list[tuple[Operation, Step]]:
        """Inner ops come before the op that holds them, and a loop's arguments are set before its inner ops."""
        entries: dict[Operation, list[Operation]] = {}
        for loop in reversed([op for op in ops if op.regions and self._step_for(op) == self._leave_loop_region]):
            entries.setdefault(_first_inside(loop), []).append(loop)
        schedule: list[tuple[Operation, Step]] = []
        for op in ops:
            if op in entries:
                schedule += [(loop, self._enter_loop_region) for loop in entries[op]]
            if step := self._step_for(op):
                schedule.append((op, step))
        return schedule

    def _step_for(self, op: Operation) -> Step | None:
        if special := self._special.get(op.name):
            return special
        if op.spec.kinds and (step := self._control_flow_step(op)):
            return step
        if op.results and op.spec.dialect == "tf":
            return self._commutative if COMMUTATIVE in op.spec.traits else self._plain
        return self._foreign if op.results and type(op.spec.owner).infer_types is not Dialect.infer_types else None

    def _control_flow_step(self, op: Operation) -> Step | None:
        if is_call(op):
            return self._call
        # Another dialect's op may not take other types, and its loop's variables may change their shapes.
        if op.spec.dialect not in ("tf", "tf_device"):
            return None
        if op.interface(Loop):
            return self._leave_loop_region if op.regions else self._loop
        if op.interface(Branch):
            return self._regions if op.regions else self._branches
        return self._regions if op.interface(RunsOnce) else None

    def _refine_results(self, op: Operation, types: Sequence[Type]) -> None:
        for result, type in zip(op.results, types):
            self._retyper.refine(result, type)

    def _foreign(self, op: Operation) -> None:
        self._refine_results(op, op.spec.owner.infer_types(op))

    # Ops with a shape function

    def _plain(self, op: Operation) -> None:
        types = [result.type for result in op.results]
        if not any(map(can_be_refined, types)):
            return
        key = (op.spec, id(op.attributes), *[operand.type for operand in op.operands], *types)
        remembered = self._answers.get(key)
        inferred = remembered[0] if remembered else self._ask(op, key)
        for result, type in zip(op.results, inferred):
            if type is not result.type:
                self._retyper.retype(result, type)
        for result in op.results:
            if not result.type.has_static_shape:
                self._fold(op)
                break

    def _ask(self, op: Operation, key: tuple[object, ...]) -> list[Type]:
        query = Query(op, self._inference.values)
        try:
            inferred = answer(query)
        except ShapeError as error:
            inferred = op.result_types
            if op.name == "tf.XlaConvV2" and op not in self._reported:
                self._reported.add(op)
                emit(Diagnostic("error", op.location, f"'{op.name}' op {error}", op))
        if query.has_read_values:
            self._stale.add(op)
        else:
            self._answers[key] = inferred, op.attributes  # Holding the attributes keeps their id from being reused.
        return inferred

    def _fold(self, op: Operation) -> None:
        """An op whose results can be computed has their shapes."""
        values = self._inference.values
        for result in op.results:
            if constant := values.constant(result):
                self._retyper.refine(result, constant.type)

    def _commutative(self, op: Operation) -> None:
        """TensorFlow's pass tries to fold every op, and that moves known operands to the end."""
        values = self._inference.values
        if any(map(values.constant, op.operands[:-1])):
            constants = [values.constant(operand) for operand in op.operands]
            ordered = sorted(op.operands, key=lambda operand: values.constant(operand) is not None)
            # An empty result folds whatever the operands are, but only after they have moved.
            if ordered != op.operands and (op.results[0].type.size == 0 or fold_op(op, constants) is None):
                op.set_operands(ordered)
        self._plain(op)

    def _zeros_like(self, op: Operation) -> None:
        """As in TensorFlow, an open result type gives way to the operand's, even if that says less."""
        if can_be_refined(op.result.type):
            self._retyper.retype(op.result, _like(op.operands[0].type, op.result.type))

    def _cast(self, op: Operation) -> None:
        """A cast that no user could do without would only be followed by another."""
        source, result = op.operands[0], op.result
        if not can_be_refined(result.type):
            return
        if any(map(accepts_refined_operands, result.users)):
            change = self._retyper.refine if source.type.rank is None else self._retyper.retype
            change(result, _like(source.type, result.type))
        elif op.name == "tf.Cast":
            self._fold(op)

    # Ops that learn from their users

    def _variable(self, op: Operation) -> None:
        if can_be_refined(op.result.type):
            handles.infer_variable(op, self._retyper)
            self._stale.add(op)

    def _new_list(self, op: Operation) -> None:
        if can_be_refined(op.result.type):
            handles.infer_list_from_writes(op, self._retyper)
            self._plain(op)
            self._stale.add(op)

    def _restore(self, op: Operation) -> None:
        handles.infer_restored(op, self._retyper)
        self._stale.add(op)

    # Regions

    def _forward_exactly(self, op: Operation) -> None:
        returned = [value for region in op.regions for value in region.entry.terminator.operands]
        for result, value in zip(op.results, returned):
            if value.type is not result.type and isinstance(result.type, TensorType):
                self._retyper.retype(result, value.type)

    def _back_edge(self, sink: Operation) -> None:
        token, value, *_ = sink.operands
        assert token.op is not None
        self._retyper.retype(token.op.results[0], value.type)

    def _regions(self, op: Operation) -> None:
        self._refine_where_agreed(op, [region.entry.terminator.operand_types for region in op.regions])

    def _refine_where_agreed(self, op: Operation, alternatives: Sequence[Sequence[Type]]) -> None:
        for result, types in zip(op.results, zip(*alternatives)):
            if len(set(types)) == 1:
                self._retyper.refine(result, types[0])

    def _enter_loop_region(self, loop: Operation) -> None:
        types = loop_types.types_inside(loop, loop.regions[1].entry.argument_types)
        for region in loop.regions:
            self._retyper.retype_arguments(region.entry, types)
        self._stale.add(loop)

    def _leave_loop_region(self, loop: Operation) -> None:
        self._refine_results(loop, loop_types.types_after(loop, loop.regions[1].entry.terminator.operand_types))
        self._stale.add(loop)

    # Functions

    def _call(self, call: Operation) -> None:
        callee = callee_of(call, self._symbols)
        if callee is None:
            return
        if call.spec.dialect == "tf":
            operands = call_arguments(call)
            self._inference.pass_constants(call, callee, operands)
            self._inference.pass_types(call, callee, [operand.type for operand in operands])
        for result, type in zip(call.results, callee.type.results):
            (self._retyper.retype if call.name == "func.call" else self._retyper.refine)(result, type)
        self._stale.add(call)

    def _branches(self, op: Operation) -> None:
        branches = branches_of(op, self._symbols)
        for branch in branches:
            self._inference.pass_types(op, branch, [value.type for value in call_arguments(op)])
        self._refine_where_agreed(op, [branch.type.results for branch in branches])

    def _loop(self, loop: Operation) -> None:
        condition, body = branches_of(loop, self._symbols)
        types = loop_types.types_inside(loop, body.type.inputs)
        self._inference.pass_types(loop, condition, types)
        self._inference.pass_types(loop, body, types)
        self._refine_results(loop, loop_types.types_after(loop, body.type.results))
        self._stale.add(loop)

    def _dataset(self, op: Operation) -> None:
        function = self._symbols.resolve(op, op.attributes.get(callees.DATASET_FUNCTION[op.name]))
        is_open = op.name == "tf.ReduceDataset" or any(map(can_be_refined, op.result_types))
        if (
            is_open
            and isinstance(function, Func)
            and (types := callees.dataset_argument_types(op, function.type.inputs))
        ):
            self._inference.pass_types(op, function, types)

    def _scalar_combiner(self, op: Operation) -> None:
        for function in referenced_functions(op, self._symbols):
            self._inference.pass_types(op, function, [TensorType((), type.element) for type in function.type.inputs])
        self._plain(op)

    def _host_compute(self, op: Operation) -> None:
        host = self._symbols.resolve(op, op.attributes.get("shape_inference_graph"))
        if not isinstance(host, Func) or host.is_declaration:
            self._plain(op)
        elif len(self._inference.users_of(host)) == 1:
            before = self._retyper.changes
            callees.send_constants_to_host(op, host, self._retyper, self._sent_to_host)
            if self._retyper.changes != before:
                self._inference.revisit(host)
            self._inference.pass_types(op, host, op.operand_types)

    def _carried_program(self, op: Operation) -> None:
        if any(map(can_be_refined, op.result_types)) and (program := CARRIED_PROGRAMS.get(op.name)):
            self._refine_results(op, program.result_types(op, self._inference.rewrites_carried))

    def _embedded_host_compute(self, op: Operation) -> None:
        host = parse_host_function(op) if any(map(can_be_refined, op.result_types)) else None
        if host is not None and host.parent is not None:
            inference = type(self._inference)(host.parent, self._inference.max_iterations)
            inference.set_arguments(host, op.operand_types)
            inference.run()
            self._refine_results(op, host.type.results)


def _first_inside(op: Operation) -> Operation:
    """The op that a walk in post-order starts with."""
    while op.regions and op.regions[0].blocks and (first := op.body.first) is not None:
        op = first
    return op


def _like(source: Type, result: Type) -> Type:
    """`result` with the shape of `source`, and with its subtypes if it has any."""
    has_subtypes = subtypes_of(source) and isinstance(result.element, HandleType)
    return with_element(source, source.element if has_subtypes else result.element)
