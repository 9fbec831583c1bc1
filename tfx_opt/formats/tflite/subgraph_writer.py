"""One function or region as a subgraph."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tfl.ops.attributes import ConstBytesAttr, SparsityAttr
from tfx_opt.dialects.tfl.ops.flex import is_flex_op
from tfx_opt.formats.tflite.metadata import Edges
from tfx_opt.formats.tflite.model_parts import Body, ModelParts
from tfx_opt.formats.tflite.operator_options import options_of
from tfx_opt.formats.tflite.schema import ABSENT, BUILTINS, Builtin, Table
from tfx_opt.formats.tflite.tensors import (
    IS_VARIABLE,
    STATS,
    Unwritable,
    add_bias_scales,
    add_statistics,
    sparsity_of,
    tensor_of,
)
from tfx_opt.formats.tflite.versions import VERSION_ATTRIBUTE, Use, version_needed
from tfx_opt.ir import I1, Block, DenseElementsAttr, ElementsAttr, Operation, Region, TensorType, Type, TypeAttr, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.ir.storage import quantization_of

_CONSTANTS = (
    "arith.constant", "tf.Const", "tfl.pseudo_const", "tfl.pseudo_qconst", "tfl.pseudo_sparse_const",
    "tfl.pseudo_sparse_qconst",
)  # fmt: skip
_NO_VALUE = "tfl.no_value"
_CONTROL_FLOW = {"tf.If": "tfl.if", "tf.While": "tfl.while"}
_COUNT_THEIR_OPERANDS = ("TRANSPOSE_CONV", "DEPTHWISE_CONV_2D")
"""Their kernels take the last operand for a bias, even if it is absent."""
_LSTMS = ("LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM")


class SubgraphWriter:
    def __init__(self, parts: ModelParts, body: Body, is_first: bool) -> None:
        self._parts = parts
        self._body = body
        self._argument_stem = "arg" if is_first else f"{body.name}_arg"
        self._tensors: list[Table] = []
        self._operators: list[Table] = []
        self._indices: dict[Value, int] = {}
        self._returned: dict[Value, str] = {}
        self._states: set[int] = set()
        self._controls: dict[Value, list[int]] = {}
        self.edges: Edges = []

    def write(self) -> Table:
        body, owner = self._body, self._body.region.op
        assert owner is not None
        if len(body.region.blocks) != 1:
            raise owner.error("has several blocks, which a subgraph cannot hold")
        block = body.region.entry
        results = [*block.terminator.operands, *(body.captures if body.returns_captures else ())]
        for position, value in enumerate(results):
            self._returned.setdefault(_source(value), body.output_names[position] if body.output_names else "")
        op = owner
        try:
            inputs = self._add_inputs(block)
            for op in block.without_terminator():
                self._write(op)
            op = block.terminator
            outputs = [self._index(value) for value in results]
            if ABSENT in outputs:
                raise Unwritable("returns a value that is no tensor")
        except Unwritable as error:
            raise op.error(str(error)) from None
        return Table(
            "SubGraph", tensors=self._tensors, inputs=inputs, outputs=outputs, operators=self._operators, name=body.name
        )

    def _add_inputs(self, block: Block) -> list[int]:
        given = self._body.input_names
        own = [
            ";".join(own_node_names(argument.location)) if self._body.function else "" for argument in block.arguments
        ]
        for position, value in enumerate([*block.arguments, *self._body.captures]):
            wanted = (own[position] if position < len(own) else "") or f"{self._argument_stem}{position}"
            name = given[position] if given else self._parts.tensor_name(wanted)
            self._indices[value] = self._add_tensor(value.type, name, self._parts.add_buffer())
        return list(range(len(self._tensors)))

    def _add_tensor(self, type: Type, name: str, buffer: int) -> int:
        self._tensors.append(tensor_of(type, name, buffer))
        return len(self._tensors) - 1

    def _index(self, value: Value) -> int:
        if value not in self._indices and (constant := value.defined_by(_NO_VALUE, *_CONSTANTS)):
            self._write(constant)  # It is from outside the region.
        if value not in self._indices:
            raise Unwritable("uses a value that is defined later")
        return self._indices[value]

    def _result_name(self, op: Operation, position: int, outer: Value) -> str:
        if name := self._returned.get(outer):
            return name
        names = own_node_names(op.location)
        if len(names) == len(op.results):
            return self._parts.tensor_name(names[position])
        return self._parts.tensor_name(";".join(names) or (f"{op.name}:{position}" if position else op.name))

    def _write(self, op: Operation) -> None:
        if op.name == "tfl.control_node":
            self._write_controlled(op)
        else:
            self._write_as(op, op.results)

    def _write_controlled(self, node: Operation) -> None:
        (op,), first = node.body.without_terminator(), len(self._operators)
        outer = dict(zip(node.body.terminator.operands, node.results))
        self._write_as(op, [outer.get(result, result) for result in op.results])
        for yielded, result in zip(node.body.terminator.operands, node.results):
            self._indices[result] = self._index(outer[yielded] if yielded.op is op else yielded)
        earlier = sorted({operator for control in node.operands for operator in self._controls[control]})
        is_operator = len(self._operators) > first
        self.edges += [(operator, first) for operator in earlier if is_operator]
        self._controls[node.results[-1]] = [first] if is_operator else earlier

    def _write_as(self, op: Operation, results: Sequence[Value]) -> None:
        """`results` are the values by which the rest of the block knows those of `op`."""
        if op.name == _NO_VALUE:
            self._indices[results[0]] = ABSENT
        elif op.name == STATS:
            index = self._indices[results[0]] = self._index(op.operands[0])
            add_statistics(self._tensors[index], op)
        elif op.name in _CONSTANTS:
            self._write_constant(op, results[0])
        elif op.name == "tfl.custom_tf":
            self._write_wrapped(op, results)
        elif op.name in BUILTINS or op.name.startswith("tf."):
            self._write_operator(op, results)
        elif op.name == "func.call":
            raise op.error("cannot be written: TensorFlow Lite has no calls").hint("run -inline first")
        else:
            raise Unwritable("has no operator in TensorFlow Lite")

    def _write_wrapped(self, wrapper: Operation, results: Sequence[Value]) -> None:
        """A wrapper only hides its op from passes."""
        block = wrapper.body
        inner = block.without_terminator()
        if len(inner) != 1 or list(block.terminator.operands) != list(inner[0].results):
            raise Unwritable("must hold one op, and yield its results")
        self._indices.update(zip(block.arguments, map(self._index, wrapper.operands)))
        self._write_as(inner[0], results)

    def _write_constant(self, op: Operation, result: Value) -> None:
        value = op.attributes.get("value")
        if not isinstance(value, ElementsAttr):
            raise Unwritable("is not a tensor")
        if op.name == "tfl.pseudo_const" and value.type.element is not result.type.element:
            raise Unwritable(f"holds '{value.type}', which is not its type '{result.type}'")
        is_variable = IS_VARIABLE in op.attributes
        may_share = not is_variable and result not in self._returned
        buffer = self._parts.add_constant(op.attributes.get("compressed_data", value), may_share)
        type = TensorType(value.type.shape, result.type.element)
        index = self._indices[result] = self._add_tensor(type, self._result_name(op, 0, result), buffer)
        tensor = self._tensors[index]
        if sparsity := op.get_attr("s_param", SparsityAttr):
            tensor.sparsity = sparsity_of(sparsity)
        if is_variable:
            tensor.is_variable, tensor.buffer = True, 0
            _warn_unless_cleared(op)

    def _write_operator(self, op: Operation, results: Sequence[Value]) -> None:
        builtin = BUILTINS.get(_CONTROL_FLOW.get(op.name, op.name), BUILTINS["tfl.custom"])
        if op.name in BUILTINS and builtin.code != "CUSTOM" and not self._parts.options.builtin_ops:
            raise Unwritable("is a TFLite builtin op but builtin emission is not enabled")
        options, extra = self._options(op, builtin)
        inputs = [self._index(value) for value in (*op.operands, *extra)]
        if builtin.code in _COUNT_THEIR_OPERANDS and inputs[-1] == ABSENT:
            inputs.pop()
        for position in builtin.stateful:
            inputs[position] = self._as_state(op.operands[position])
        if builtin.weights is not None and len(inputs) > 2 and ABSENT not in inputs:
            input = inputs[2 if builtin.code == "TRANSPOSE_CONV" else 0]
            add_bias_scales(*[self._tensors[index] for index in (inputs[-1], input, inputs[builtin.weights])])
        operator = Table("Operator", inputs=inputs, builtin_options=options)
        if builtin.code in _LSTMS:
            operator.intermediates = self._add_intermediates(op, builtin)
        names = [self._result_name(op, position, result) for position, result in enumerate(results)]
        if op.name == "tfl.NumericVerify":  # The debugger finds the tensor that is checked by this name.
            names = [f"NumericVerify/{self._tensors[inputs[0]].name}:{inputs[0]}"]
        types = [result.type for result in results]
        if builtin.code == "WHILE":
            names += [self._parts.tensor_name(f"{op.name}_captured") for _ in extra]
            types += [value.type for value in extra]
        operator.outputs = [self._add_tensor(type, name, self._parts.add_buffer()) for type, name in zip(types, names)]
        self._indices.update(zip(results, operator.outputs))
        self._add_code(op, builtin, operator)
        self._operators.append(operator)

    def _add_code(self, op: Operation, builtin: Builtin, operator: Table) -> None:
        version, custom_code = op.get_int(VERSION_ATTRIBUTE) or 1, None
        if not 0 < version < 1 << 31:
            raise Unwritable(f"has a {VERSION_ATTRIBUTE} that is out of range")
        if builtin.code == "CUSTOM":
            custom_code, operator.custom_options = self._custom(op)
        else:
            inputs = [None if index == ABSENT else self._tensors[index] for index in operator.inputs]
            use = Use(inputs, [self._tensors[index] for index in operator.outputs], operator.builtin_options)
            version = max(version, version_needed(builtin.code, use))
        operator.opcode_index = self._parts.operator_code(builtin.code, version, custom_code)

    def _custom(self, op: Operation) -> tuple[str, bytes]:
        """The code and the options of a custom operator."""
        if (given := op.get_attr("custom_option", ConstBytesAttr)) and op.name == "tfl.custom":
            return op.get_str("custom_code") or "", given.data
        from tfx_opt.formats.tflite.custom_options import custom_options, flex_options, option_map

        name = op.name.partition(".")[2]
        if op.name == "tfl.NumericVerify":
            tolerance = op.get_float("tolerance") or 0.0
            return name, option_map({"tolerance": tolerance, "log_if_failed": op.get_flag("log_if_failed")})
        if op.regions:
            raise op.error("has regions, which no operator can hold").hint(
                "run -tf-region-control-flow-to-functional first"
            )
        if self._parts.options.flex_ops and is_flex_op(op):
            return f"Flex{name}", flex_options(op)
        if self._parts.options.custom_ops:
            return name, custom_options(op)
        self._parts.refused.append((self._body.name, op))
        return name, b""

    def _as_state(self, value: Value) -> int:
        """Each operand that an operator updates gets a tensor of its own, even if equal constants were merged."""
        index, constant = self._index(value), _source(value).defined_by(*_CONSTANTS)
        if index == ABSENT:
            return index
        tensor = self._tensors[index]
        if constant and (index in self._states or (value.use_count > 1 and not tensor.is_variable)):
            index = self._add_tensor(value.type, self._parts.tensor_name(tensor.name), 0)
        if constant and not tensor.is_variable:
            _warn_unless_cleared(constant)
        self._states.add(index)
        self._tensors[index].is_variable, self._tensors[index].buffer = True, 0
        return index

    def _add_intermediates(self, op: Operation, builtin: Builtin) -> list[int]:
        given = {name: type for name in builtin.intermediates if (type := op.get_attr(name, TypeAttr))}
        if list(given) != list(builtin.intermediates[: len(given)]):
            raise Unwritable("lacks an intermediate type before one that it has, and a file knows them by position")
        indices = [self._add_tensor(type.value, name, 0) for name, type in given.items()]
        for tensor in [self._tensors[index] for index in indices]:
            if not (tensor.quantization.scale or tensor.quantization.min):
                tensor.quantization = None
        return indices

    def _options(self, op: Operation, builtin: Builtin) -> tuple[Table | None, list[Value]]:
        """Also the values that the op's regions take from outside, which become its last operands."""
        subgraph_of = self._parts.subgraph_of
        if builtin.code == "CALL_ONCE":
            return Table("CallOnceOptions", init_subgraph_index=subgraph_of(op.get_str("session_init_function"))), []
        if builtin.code not in ("IF", "WHILE"):
            return options_of(op, builtin), []
        is_if = builtin.code == "IF"
        if is_if and op.operands[0].type.element is not I1:
            raise Unwritable("needs a condition of type i1 in TensorFlow Lite")
        if op.regions and not is_if and not op.body.terminator.operands:
            raise Unwritable("has a condition with no result")
        if op.regions:
            (first, second), extra = self._subgraphs_of_regions(op, ("then", "else") if is_if else ("cond", "body"))
        else:
            symbols = ("then_branch", "else_branch") if is_if else ("cond", "body")
            (first, second), extra = [subgraph_of(op.get_symbol(symbol)) for symbol in symbols], []
        if is_if:
            return Table("IfOptions", then_subgraph_index=first, else_subgraph_index=second), extra
        return Table("WhileOptions", cond_subgraph_index=first, body_subgraph_index=second), extra

    def _subgraphs_of_regions(self, op: Operation, parts: Sequence[str]) -> tuple[list[int], list[Value]]:
        calls = [_only_call(region) for region in op.regions]
        if op.name == "tfl.if" and calls[0] and calls[1] and calls[0].operands == calls[1].operands:
            extra = list(calls[0].operands)
        else:
            outer = dict.fromkeys(value for region in op.regions for value in region.captures())
            extra = [value for value in outer if not value.defined_by(_NO_VALUE, *_CONSTANTS)]
        stem, indices = ";".join(own_node_names(op.location)[:1]) or op.name, []
        for part, region, call in zip(parts, op.regions, calls):
            is_direct = call and list(call.operands) == [*region.entry.arguments, *extra]
            if call and is_direct and not (extra and part == "body"):
                indices.append(self._parts.subgraph_of(call.get_symbol("callee")))
            else:
                body = Body(f"{stem}_{part}", region, captures=extra, returns_captures=part == "body")
                indices.append(self._parts.add_body(body))
        return indices, extra


def _only_call(region: Region) -> Operation | None:
    """The call that is all that a region does."""
    if len(region.blocks) != 1:
        return None
    first, last = region.entry.first, region.entry.terminator
    is_call = first is not None and first.name == "func.call" and len(region.entry.ops) == 2
    return first if first and is_call and list(first.results) == list(last.operands) else None


def _warn_unless_cleared(constant: Operation) -> None:
    """A file holds no first value for a variable."""
    value, quantized = constant.attributes["value"], quantization_of(constant.result.type)
    cleared = [0, quantized.zero_point] if quantized else [0]
    if not (isinstance(value, DenseElementsAttr) and value.is_splat and value.stored_values()[0] in cleared):
        constant.advise("this constant is state, which TensorFlow Lite starts at zero: its value is lost")


def _source(value: Value) -> Value:
    """Statistics add no tensor."""
    while statistics := value.defined_by(STATS):
        value = statistics.operands[0]
    return value
