"""One subgraph as a function."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.ops.attributes import CONTROL, ConstBytesAttr
from tfx_opt.dialects.tfl.regions import region_calling
from tfx_opt.formats.tflite.buffers import as_tensor_proto, constant_from, count_in
from tfx_opt.formats.tflite.decoding import BadFile, enum_name, inside, item_at
from tfx_opt.formats.tflite.metadata import Edges
from tfx_opt.formats.tflite.operator_options import attributes_from
from tfx_opt.formats.tflite.schema import ABSENT, BUILTINS, ENUMS, Table
from tfx_opt.formats.tflite.tensors import (
    IS_VARIABLE,
    STATS,
    intermediate_type,
    narrowed,
    sparsity_from,
    statistics_of,
    stored_type,
    type_of,
)
from tfx_opt.formats.tflite.versions import VERSION_ATTRIBUTE, newest_version
from tfx_opt.ir import (
    I32,
    UNIT,
    Attribute,
    AttributeLike,
    Block,
    Builder,
    ComplexType,
    DenseElementsAttr,
    IntegerAttr,
    Location,
    Operation,
    Region,
    SymbolRefAttr,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.locations import NameLoc, fuse
from tfx_opt.ir.storage import quantization_of
from tfx_opt.ir.types import NoneType
from tfx_opt.support.suggestions import suggestion
from tfx_opt.support.walks import reachable

_OPS = {builtin.code: name for name, builtin in BUILTINS.items()} | {"CUSTOM": "tfl.custom", "LSTM": "tfl.lstm"}


class Cut(NamedTuple):
    """Tensors to use as the inputs or the outputs. To `prune` is to leave out what no output needs."""

    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    prune: bool = False


class Context(NamedTuple):
    model: Table
    symbols: list[str]
    """The name of each subgraph's function."""
    location: Location
    external_constants: bool
    complex_as_proto: bool


class SubgraphReader:
    """`inputs` and `outputs` are tensors, and `callees` the subgraphs that this one runs."""

    def __init__(self, context: Context, subgraph: Table, edges: Edges, cut: Cut) -> None:
        self._context = context
        self._subgraph = subgraph
        self._edges = edges
        self._prune = cut.prune
        self.inputs = self._named(cut.inputs) or subgraph.inputs
        self.outputs = self._named(cut.outputs) or subgraph.outputs
        self.callees: list[int] = []
        self._fed = set(self._named(cut.inputs))
        self._block = Block()
        self._builder = Builder(self._block, location=context.location)
        self._values: dict[int, Value] = {}
        self._stateful_uses: Counter[int] = Counter()
        self._quantized: list[Operation] = []

    def names(self, tensors: Iterable[int]) -> list[str]:
        return [self._tensor(index).name for index in tensors]

    def read(self, symbol: str) -> Func:
        with inside("inputs"):
            for index in self.inputs:
                self._block.add_argument(self._type(index), self._location([index]))
            for index, argument in zip(self.inputs, self._block.arguments):
                self._define(index, argument)
        ops = {}
        for index in self._needed_operators():
            with inside(f"operators[{index}]"):
                ops[index] = self._operator(self._subgraph.operators[index])
        with inside("outputs"):
            results = [self._value(index) for index in self.outputs]
        self._builder.op("func.return", results)
        for constant in self._quantized:
            _narrow_if_weights(constant)
        types = [value.type for value in results]
        self._add_control_edges(ops)
        body, location = Region(self._block), NameLoc(symbol, self._context.location)
        return Func.build(symbol, self._block.argument_types, types, body=body, location=location)

    def _named(self, names: Sequence[str]) -> list[int]:
        indices = {tensor.name: index for index, tensor in enumerate(self._subgraph.tensors)} if names else {}
        for name in names:
            if name not in indices:
                raise BadFile(f"there is no tensor '{name}'{suggestion(name, indices)}")
        return [indices[name] for name in names]

    def _needed_operators(self) -> Iterable[int]:
        operators = self._subgraph.operators
        if not self._prune:
            return range(len(operators))
        writers = {tensor: index for index, operator in enumerate(operators) for tensor in operator.outputs}

        def writers_of(tensors: Iterable[int]) -> list[int]:
            return [writers[tensor] for tensor in tensors if tensor in writers and tensor not in self._fed]

        return sorted(reachable(writers_of(self.outputs), lambda index: writers_of(operators[index].inputs)))

    def _tensor(self, index: int) -> Table:
        tensor: Table = item_at(self._subgraph.tensors, index, "tensor")
        return tensor

    def _label(self, index: int) -> str:
        name = self._tensor(index).name
        return f"tensor {index} ('{name}')" if name else f"tensor {index}"

    def _type(self, index: int) -> TensorType:
        tensor = self._tensor(index)
        try:
            return type_of(tensor)
        except BadFile as error:
            raise BadFile(f"{self._label(index)}: {error}") from None

    def _location(self, tensors: Iterable[int]) -> Location:
        file = self._context.location
        names = [NameLoc(name, file) for name in self.names(tensors) if name]
        return fuse(names) if names else file

    def _define(self, index: int, value: Value) -> None:
        if index in self._values:
            raise BadFile(f"{self._label(index)} is written twice")
        if statistics := statistics_of(self._tensor(index)):
            value = self._builder.op(STATS, [value], [value.type], statistics, location=self._location([index])).result
        self._values[index] = value

    def _value(self, index: int) -> Value:
        if index not in self._values:
            tensor = self._tensor(index)
            try:
                constant = self._constant(tensor, self._location([index]))
            except BadFile as error:
                raise BadFile(f"{self._label(index)}: {error}") from None
            if tensor.is_variable:
                constant.set_attr(IS_VARIABLE, UNIT)
                self._define(index, constant.result)
            else:
                self._values[index] = constant.result
        return self._values[index]

    def _operand(self, index: int) -> Value:
        if index != ABSENT:
            return self._value(index)
        if index not in self._values:
            self._values[index] = self._builder.op("tfl.no_value", [], [NoneType()], {"value": UNIT}).result
        return self._values[index]

    def _constant(self, tensor: Table, location: Location) -> Operation:
        data = item_at(self._context.model.buffers, tensor.buffer, "buffer").data if tensor.buffer else b""
        type = type_of(tensor, is_constant=True)
        if not (data or tensor.is_variable or tensor.sparsity or type.size == 0):
            raise BadFile("it has no data, and is neither an input nor the output of an earlier operator")
        if tensor.is_variable and (data or tensor.sparsity or not is_numeric(stored_type(type).element)):
            raise BadFile("it is a variable, so it must be a dense tensor of numbers, and have no data")
        if data and self._context.external_constants:
            index = {"buffer_index": IntegerAttr(tensor.buffer, I32)}
            return self._builder.op("tfl.external_const", [], [type], index, location=location)
        attributes: dict[str, AttributeLike] = {**self._contents(tensor, data, type)}
        is_quantized = quantization_of(type) is not None
        name = f"tfl.pseudo_{'sparse_' if tensor.sparsity else ''}{'qconst' if is_quantized else 'const'}"
        if is_quantized:
            attributes["qtype"] = type
        constant = self._builder.op(name, [], [type], attributes, location=location)
        if is_quantized and not tensor.is_variable:
            self._quantized.append(constant)
        return constant

    def _contents(self, tensor: Table, data: bytes, type: TensorType) -> dict[str, Attribute]:
        stored = stored_type(type)
        if tensor.sparsity:
            return {
                "compressed_data": constant_from(data, stored.with_shape([count_in(data, stored)])),
                "s_param": sparsity_from(tensor.sparsity),
                "value": DenseElementsAttr.of(stored, [0]),
            }
        if tensor.is_variable:
            # The runtime clears a variable, but fills one of int8 with its zero point.
            zero = tensor.quantization.zero_point[:1] if type is not stored and tensor.type == "INT8" else ()
            return {"value": DenseElementsAttr.of(stored, zero or [0])}
        value = constant_from(data, stored)
        if self._context.complex_as_proto and isinstance(stored.element, ComplexType):
            assert isinstance(value, DenseElementsAttr)
            value = as_tensor_proto(value)
        return {"value": value}

    def _operator(self, operator: Table) -> Operation:
        entry = item_at(self._context.model.operator_codes, operator.opcode_index, "operator code")
        code = enum_name(
            "BuiltinOperator", max(entry.deprecated_builtin_code, ENUMS["BuiltinOperator"][entry.builtin_code])
        )
        if code not in _OPS:
            raise BadFile(f"the tfl dialect has no op for the operator {code}")
        name, options = _OPS[code], operator.builtin_options
        if name == "tfl.lstm" and getattr(options, "kernel_type", None) == "BASIC":
            name = "tfl.basic_lstm"
        with inside("inputs"):
            operands = self._operands(name, operator)
        with inside("outputs"):
            types = [self._type(index) for index in operator.outputs]
        location = self._location(operator.outputs)
        attributes = self._attributes(name, operator, entry)
        regions = [Region()] if name == "tfl.lstm" else []
        if name == "tfl.quantize" and types:
            attributes["qtype"] = types[0]
        elif name == "tfl.if":
            name = "tf.If"
            attributes["is_stateless"] = False
            for branch in ("then", "else"):
                attributes[f"{branch}_branch"] = SymbolRefAttr(self._callee(options, f"{branch}_subgraph_index")[0])
        elif name == "tfl.while":
            regions = [
                self._calling(options, f"{part}_subgraph_index", len(operands), location) for part in ("cond", "body")
            ]
        elif name == "tfl.call_once":
            symbol, _ = self._callee(options, "init_subgraph_index")
            # A string is no use of a symbol, so the function would look dead without the reference.
            attributes |= {"session_init_function": symbol, "tfl.initializer": SymbolRefAttr(symbol)}
        op = self._builder.op(name, operands, types, attributes, regions=regions, location=location)
        with inside("outputs"):
            for index, result in zip(operator.outputs, op.results):
                if index not in self._fed:
                    self._define(index, result)
        return op

    def _operands(self, name: str, operator: Table) -> list[Value]:
        builtin, inputs = BUILTINS[name], operator.inputs
        if name == "tfl.reshape" and inputs and (len(inputs) == 1 or self._is_no_shape(inputs[1])):
            return [self._value(inputs[0]), self._shape_from(operator.builtin_options)]
        for index in [inputs[position] for position in builtin.stateful if position < len(inputs)]:
            self._stateful_uses[index] += 1
            if index != ABSENT and self._stateful_uses[index] > 1:
                raise BadFile(
                    f"{self._label(index)} is the state of two operands, which the tfl dialect cannot express"
                )
        return [self._operand(index) for index in (*inputs, *[ABSENT] * (builtin.operands - len(inputs)))]

    def _is_no_shape(self, index: int) -> bool:
        """Whether the runtime ignores this operand of a RESHAPE, and takes the shape from its options."""
        return index == ABSENT or self._tensor(index).type != "INT32" or self._type(index).rank not in (1, None)

    def _shape_from(self, options: Table | None) -> Value:
        shape = getattr(options, "new_shape", ())
        shape = () if shape == (0,) else shape  # The oldest converter wrote a scalar so.
        value = DenseElementsAttr.of(TensorType((len(shape),), I32), shape)
        return self._builder.op("tfl.pseudo_const", [], [value.type], {"value": value}).result

    def _attributes(self, name: str, operator: Table, entry: Table) -> dict[str, AttributeLike]:
        builtin = BUILTINS[name]
        attributes: dict[str, AttributeLike] = {**attributes_from(operator.builtin_options, name, builtin)}
        if name == "tfl.custom":
            attributes |= {"custom_code": entry.custom_code, "custom_option": ConstBytesAttr(operator.custom_options)}
        if entry.version > newest_version(builtin.code):
            attributes[VERSION_ATTRIBUTE] = IntegerAttr(entry.version, I32)
        with inside("intermediates"):
            if len(operator.intermediates) > len(builtin.intermediates):
                raise BadFile(f"there are {len(operator.intermediates)}, but {name} takes {len(builtin.intermediates)}")
            for attribute, index in zip(builtin.intermediates, operator.intermediates):
                attributes[attribute] = intermediate_type(self._tensor(index))
        return attributes

    def _callee(self, options: Table | None, field: str) -> tuple[str, Table]:
        with inside(f"builtin_options.{field}"):
            if (index := getattr(options, field, None)) is None:
                raise BadFile("it is missing")
            subgraph = item_at(self._context.model.subgraphs, index, "subgraph")
        self.callees.append(index)
        return self._context.symbols[index], subgraph

    def _calling(self, options: Table | None, field: str, carried: int, location: Location) -> Region:
        """A region that hands its arguments to a subgraph."""
        symbol, subgraph = self._callee(options, field)
        with inside(f"builtin_options.{field}"):
            if len(subgraph.inputs) != carried or len(subgraph.outputs) > max(carried, 1):
                counts = f"{len(subgraph.inputs)} inputs and {len(subgraph.outputs)} outputs"
                raise BadFile(f"that subgraph has {counts}, but the loop carries {carried} values")
            inputs, outputs = _boundary_types(subgraph, subgraph.inputs), _boundary_types(subgraph, subgraph.outputs)
        return region_calling(symbol, inputs, outputs, location)

    def _add_control_edges(self, ops: dict[int, Operation]) -> None:
        earlier: dict[int, set[int]] = defaultdict(set)
        for first, second in self._edges:
            if not 0 <= first < second < len(self._subgraph.operators):
                raise BadFile(f"its control edge from operator {first} to {second} is out of range or out of order")
            if first in ops and second in ops:
                earlier[second].add(first)
                earlier.setdefault(first, set())
        controls: dict[int, Value] = {}
        for index in sorted(earlier):
            controls[index] = _wrap_in_control_node(ops[index], [controls[each] for each in sorted(earlier[index])])


def _boundary_types(subgraph: Table, tensors: Iterable[int]) -> list[Type]:
    return [type_of(item_at(subgraph.tensors, index, "tensor")) for index in tensors]


def _wrap_in_control_node(op: Operation, controls: Sequence[Value]) -> Value:
    block = Block()
    node = Builder.before(op).op("tfl.control_node", controls, [*op.result_types, CONTROL], regions=[Region(block)])
    for inner, outer in zip(op.results, node.results):
        inner.replace_uses(outer)
    block.append(op)
    Builder(block, location=op.location).op("tfl.yield", op.results)
    return node.results[-1]


def _narrow_if_weights(constant: Operation) -> None:
    """A file does not store the range of a type. That of weights leaves out the lowest value, if the weights do."""
    uses = [(user, position) for user, position in constant.result.uses if user.name != "func.return"]
    if all(user.name in BUILTINS and BUILTINS[user.name].weights == position for user, position in uses):
        value = constant.attributes.get("compressed_data") or constant.attributes["value"]
        assert isinstance(value, DenseElementsAttr) and isinstance(constant.result.type, TensorType)
        type = narrowed(constant.result.type, value.data)
        constant.set_attr("qtype", type)
        constant.result.set_type(type)
