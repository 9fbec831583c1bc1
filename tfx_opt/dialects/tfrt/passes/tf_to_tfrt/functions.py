"""Builds each function's new body beside its old one, op by op."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tfrt import CHAIN, COST, RETURN
from tfx_opt.dialects.tfrt.fallback import ops
from tfx_opt.dialects.tfrt.fallback.nodes import node_attributes
from tfx_opt.dialects.tfrt.passes.tf_to_tfrt.legality import is_constant
from tfx_opt.dialects.tfrt.passes.tf_to_tfrt.loops import LoopFunctions, build_call, build_predicate, with_chain
from tfx_opt.dialects.tfrt.passes.tf_to_tfrt.ordering import Ordering
from tfx_opt.dialects.tfrt.passes.tf_to_tfrt.tensor_ops import build_constant_kernel, cost_of, is_plain_dense
from tfx_opt.ir import (
    I1,
    I32,
    AttributeLike,
    Block,
    Builder,
    ElementsAttr,
    Operation,
    SymbolRefAttr,
    SymbolTables,
    Value,
)
from tfx_opt.ir.interfaces import Branch, ControlFlow, Loop
from tfx_opt.support.naming import UniqueNames

_HOST = "/device:CPU:0"


class ModuleLowering:
    def __init__(self, module: Operation, keeps_parallel_iterations: bool) -> None:
        self.keeps_parallel_iterations = keeps_parallel_iterations
        self.symbols = SymbolTables()
        self.symbols.of(module)  # Indexed now, before loops add their functions.
        self.ordering = Ordering(module)
        self.loops = LoopFunctions(UniqueNames(module.body.symbols))
        self._module = module
        self._creator = Func.build(ops.CREATE_OPS, [CHAIN], [CHAIN], private=False, location=module.location)
        self._created: Value = self._creator.arguments[0]
        self._keys = 0

    def run(self) -> None:
        functions = functions_in(self._module)
        bodies = {each: _FunctionLowering(self, each).run() for each in functions if not each.is_declaration}
        for function in functions:
            _replace_body(function, bodies.get(function))
        Builder(self._creator.body, location=self._module.location).op(RETURN, [self._created])
        self._module.body.insert(self._creator, self._module.body.first)

    def create(self, op: Operation, attributes: dict[str, AttributeLike]) -> dict[str, AttributeLike]:
        """Declare the op, and return its attributes with its key."""
        keyed = attributes | {"op_key": self._keys}
        self._keys += 1
        build = Builder(self._creator.body, location=op.location)
        self._created = build.op(ops.CREATE, [self._created], [CHAIN], keyed | {"num_args": len(op.operands)}).result
        return keyed


def _replace_body(function: Func, body: Block | None) -> None:
    arguments, results = function.argument_attrs(), function.result_attrs()
    if body is not None:
        old = function.body
        function.regions[0].insert(body)
        old.erase()
    function.set_type(with_chain(len(arguments)), with_chain(len(results)))
    function.set_argument_attrs([{}, *arguments])
    function.set_result_attrs([{}, *results])
    function.remove_attr(ENTRY_FUNCTION)  # It names the arguments by position.


class _FunctionLowering:
    def __init__(self, module: ModuleLowering, function: Func) -> None:
        self._module = module
        self._function = function
        self._block = Block(with_chain(len(function.arguments)), function.location)
        self._build = Builder(self._block)
        self._entry_chain = self._block.arguments[0]
        self._values: dict[Value, Value] = dict(zip(function.arguments, self._block.arguments[1:]))
        self._chains: dict[Operation, Value] = {}
        self._loose_chains: list[Value] = []
        """Those that kernels without effects give. Only the return waits for them."""
        self._handlers: dict[str, Value] = {}

    def run(self) -> Block:
        *body, end = self._function.body.ops
        for op in body:
            self._build.location = op.location
            self._values.update(zip(op.results, self._lower(op), strict=True))
        self._build.location = end.location
        last = [self._chains[op] for op in self._module.ordering.last_effects(self._function)]
        chain = self._merge([*self._loose_chains, *(last or [self._entry_chain])])
        self._build.op(RETURN, [chain, *self._lowered(end.operands)])
        return self._block

    def _lowered(self, values: Sequence[Value]) -> list[Value]:
        return [self._values[value] for value in values]

    def _merge(self, chains: Sequence[Value]) -> Value:
        if len(chains) > 1:
            return self._build("tfrt.merge.chains", *chains)
        return chains[0] if chains else self._entry_chain

    def _chain_before(self, op: Operation) -> Value:
        ordering = self._module.ordering
        return self._merge([self._chains[each] for each in ordering.waits(op)] if ordering.is_chained(op) else [])

    def _after_chain(self, op: Operation, results: Sequence[Value]) -> Sequence[Value]:
        """Note the chain that comes first in the results of the op's kernel, and return the rest."""
        if self._module.ordering.is_chained(op):
            self._chains[op] = results[0]
        else:
            self._loose_chains.append(results[0])
        return results[1:]

    def _lower(self, op: Operation) -> Sequence[Value]:
        if flow := op.interface(ControlFlow, opaque=True):
            return self._after_chain(op, self._control_flow(op, flow))
        build, device = self._build, op.get_str(DEVICE) or _HOST
        if is_constant(op):
            value = op.attributes["value"]
            assert isinstance(value, ElementsAttr)
            if not (_is_gpu(device) and op.name == "tf.Const" and is_plain_dense(value)):
                return [build_constant_kernel(build, op, value)]
        if op.name == "tf._TfrtSetResource":
            operands = [self._chain_before(op), *self._lowered(op.operands)]
            where: dict[str, AttributeLike] = {DEVICE: device, "index": op.attributes["index"]}
            return self._after_chain(op, build.op("tfrt_fallback_async.set_resource", operands, [CHAIN], where).results)
        if op.name == "tf._TfrtGetResource":
            ready, types = build("tfrt.new.chain", type=CHAIN), with_chain(len(op.results))
            where = {DEVICE: device, "indices": op.attributes["indices"]}
            return self._after_chain(op, build.op("tfrt_fallback_async.get_resource", [ready], types, where).results)
        return self._on_handler(op, device) if _is_gpu(device) else self._fall_back(op, device)

    # TensorFlow's kernels

    def _fall_back(self, op: Operation, device: str) -> Sequence[Value]:
        attributes = self._module.create(op, {**node_attributes(op, self._module.symbols), DEVICE: device})
        attributes[COST] = cost_of(op)
        operands, types = self._lowered(op.operands), with_chain(len(op.results))
        if not self._module.ordering.is_chained(op):
            return self._build.op(ops.EXECUTE, operands, types[1:], attributes).results
        kernel = self._build.op(ops.EXECUTE_SEQ, [self._chain_before(op), *operands], types, attributes)
        return self._after_chain(op, kernel.results)

    def _on_handler(self, op: Operation, device: str) -> Sequence[Value]:
        build = self._build
        if device not in self._handlers:
            handler = build("corert.get_op_handler", self._entry_chain, type=ops.OP_HANDLER, op_handler_name=device)
            self._handlers[device] = handler
        handles = [self._to_handle(value, device) for value in self._lowered(op.operands)]
        attributes, types = node_attributes(op, self._module.symbols), [ops.TENSOR_HANDLE] * len(op.results)
        if self._module.ordering.is_chained(op):
            operands = [self._handlers[device], self._chain_before(op), *handles]
            kernel = build.op("corert.executeop.seq", operands, [CHAIN, *types], attributes)
            results = self._after_chain(op, kernel.results)
        else:
            results = build.op("corert.executeop", [self._handlers[device], *handles], types, attributes).results
        return [build(ops.FROM_HANDLE, handle, type=ops.TENSOR, device=device) for handle in results]

    def _to_handle(self, tensor: Value, device: str) -> Value:
        conversion = tensor.defined_by(ops.FROM_HANDLE)
        if conversion and conversion.get_str(DEVICE) == device:
            return conversion.operands[0]
        return self._build(ops.TO_HANDLE, tensor, type=ops.TENSOR_HANDLE, device=device)

    # Control flow

    def _control_flow(self, op: Operation, flow: ControlFlow) -> Sequence[Value]:
        """The results of its kernel, with the chain first."""
        build, types = self._build, with_chain(len(op.results))
        callees = [each for each in flow.references if isinstance(each, SymbolRefAttr)]
        arguments = [self._chain_before(op), *self._lowered(flow.arguments)]
        if isinstance(flow, Loop):
            return self._loop(op, callees[0].name, callees[1].name, arguments)
        if not isinstance(flow, Branch):
            return build_call(build, callees[0].name, arguments, types)
        selector = self._values[op.operands[0]]
        if flow.by_index:
            index = build("corert.tensorhandle_to_int32", self._to_handle(selector, _HOST), type=I32)
            return build.op("tfrt.case", [index, *arguments], types, {"branches": callees}).results
        branches = {"a_true_fn": callees[0], "b_false_fn": callees[1]}
        return build.op("tfrt.cond", [build_predicate(build, selector), *arguments], types, branches).results

    def _loop(self, op: Operation, condition: str, body: str, arguments: Sequence[Value]) -> Sequence[Value]:
        loops, count = self._module.loops, len(op.results)
        parallel = (self._module.keeps_parallel_iterations and op.get_int("parallel_iterations")) or 1
        predicate = loops.predicate(self._function, condition, count, op.location)
        iteration = loops.body(self._function, body, predicate, count, parallel, op.location)
        chain, verdict = build_call(self._build, predicate, arguments, [CHAIN, I1])
        attributes: dict[str, AttributeLike] = {"body_fn": SymbolRefAttr(iteration), "parallel_iterations": parallel}
        return self._build.op("tfrt.while", [verdict, chain, *arguments[1:]], with_chain(count), attributes).results


def _is_gpu(device: str) -> bool:
    parsed = parse_device(device)
    return parsed is not None and parsed.type == "GPU"
