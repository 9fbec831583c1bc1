"""What the subgraphs of a file share while it is written: buffers, operator codes, names, and each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.ops.flex import is_flex_op
from tfx_opt.formats.streams import MAX_INPUT_BYTES
from tfx_opt.formats.tflite.buffers import bytes_of, constant_in_blob
from tfx_opt.formats.tflite.schema import ENUMS, Explicit, Table
from tfx_opt.formats.tflite.signatures import tensor_names
from tfx_opt.formats.tflite.tensors import Unwritable
from tfx_opt.ir import (
    Attribute,
    DenseElementsAttr,
    DenseResourceAttr,
    DiagnosticError,
    DictAttr,
    Operation,
    Region,
    TensorType,
    Value,
)
from tfx_opt.support.bulk import key_for
from tfx_opt.support.naming import UniqueNames

_LAST_SHORT_CODE = 127


class ExportOptions(NamedTuple):
    builtin_ops: bool
    flex_ops: bool
    custom_ops: bool
    strip_names: bool
    buffer_offsets: bool
    share_buffers: bool


class Body(NamedTuple):
    """What becomes a subgraph: a function, or a region of an op."""

    name: str
    region: Region
    function: Func | None = None
    input_names: Sequence[str] = ()
    output_names: Sequence[str] = ()
    captures: Sequence[Value] = ()
    """Values from outside the region, which become its last inputs."""
    returns_captures: bool = False

    @staticmethod
    def of(function: Func) -> Body:
        inputs = tensor_names(function, "inputs", len(function.type.inputs))
        outputs = tensor_names(function, "outputs", len(function.type.results))
        return Body(function.symbol, function.regions[0], function, inputs, outputs)


class ModelParts:
    def __init__(self, bodies: list[Body], options: ExportOptions, blobs: Mapping[str, str]) -> None:
        self.bodies = bodies
        self.options = options
        self.buffers = [Table("Buffer")]
        self.size = 0
        self.operator_codes: list[Table] = []
        self.refused: list[tuple[str, Operation]] = []
        """The tf ops that the options leave no way to write, with the names of their subgraphs."""
        self._functions = {body.function.symbol: index for index, body in enumerate(bodies) if body.function}
        self._names = UniqueNames([name for body in bodies for name in (*body.input_names, *body.output_names)])
        self._numbered = 0
        self._blobs = blobs
        self._codes: dict[tuple[str, str | None, int], int] = {}
        self._constants: dict[object, int] = {}

    def subgraph_of(self, symbol: str | None) -> int:
        if symbol not in self._functions:
            raise Unwritable(f"needs the function @{symbol}, which the module does not define")
        return self._functions[symbol]

    def add_body(self, body: Body) -> int:
        self.bodies.append(body)
        return len(self.bodies) - 1

    def tensor_name(self, wanted: str) -> str:
        if self.options.strip_names:
            wanted, self._numbered = str(self._numbered), self._numbered + 1
        return self._names.claim(wanted)

    def add_buffer(self, data: bytes | None = None) -> int:
        self.buffers.append(Table("Buffer", data=data))
        self.size += len(data or b"")
        return len(self.buffers) - 1

    def add_constant(self, value: Attribute | None, may_share: bool) -> int:
        """One that equals an earlier one gets that buffer, and leaves its own empty."""
        if isinstance(value, DenseResourceAttr) and value.name in self._blobs:
            value = constant_in_blob(self._blobs[value.name], TensorType(value.type.shape, value.type.element))
        key: object = value
        if isinstance(value, DenseElementsAttr) and not value.is_splat:
            key = (value.type.element, key_for(value.data))
        may_share = may_share and self.options.share_buffers
        if may_share and key in self._constants:
            self.add_buffer()
            return self._constants[key]
        index = self.add_buffer(bytes_of(value, MAX_INPUT_BYTES - self.size))
        if may_share:
            self._constants[key] = index
        return index

    def operator_code(self, code: str, version: int, custom_code: str | None = None) -> int:
        """All uses of a builtin share one, with the highest version that any needs."""
        key = (code, custom_code, 0 if custom_code is None else version)
        if key not in self._codes:
            self._codes[key] = len(self.operator_codes)
            short = min(ENUMS["BuiltinOperator"][code], _LAST_SHORT_CODE)
            self.operator_codes.append(
                Table("OperatorCode", deprecated_builtin_code=short, custom_code=custom_code, builtin_code=code)
            )
        entry = self.operator_codes[self._codes[key]]
        entry.version = Explicit(max(entry.version, version)) if custom_code is None else version
        return self._codes[key]

    def require_all_written(self) -> None:
        """One error names every op that was refused, so that a user learns of them all at once."""
        if not self.refused:
            return
        ops = [op for _, op in self.refused]
        subgraphs = ", ".join(dict.fromkeys(f"'{name}'" for name, _ in self.refused))
        flex = dict.fromkeys(_described(op) for op in ops if is_flex_op(op))
        custom = dict.fromkeys(_described(op) for op in ops if not is_flex_op(op))
        lines = [f"failed while converting: {subgraphs}"]
        if flex:
            lines += [
                "Some ops are not supported by the native TFLite runtime; -emit-select-tf-ops has TensorFlow run them:",
                *flex,
            ]
        if custom:
            lines += [
                "Some ops in the model are custom ops, See instructions to implement them, and give -emit-custom-ops:",
                *custom,
            ]
        errors = [op.error("is neither a custom op nor a flex op") for op in ops]
        errors.append((ops[0].enclosing(Func) or ops[0]).plain_error("\n".join(lines)))
        raise DiagnosticError(*[diagnostic for error in errors for diagnostic in error.diagnostics])


def _described(op: Operation) -> str:
    operands, results = ", ".join(map(str, op.operand_types)), ", ".join(map(str, op.result_types))
    return f"  {op.name}({operands}) -> ({results}) : {DictAttr.of(op.attributes)}"
