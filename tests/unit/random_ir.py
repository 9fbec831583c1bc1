"""Seeded random IR that uses every kind of builtin type, attribute and location, for the round-trip tests."""

import random
import struct

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops import tf_type
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.ir import (
    F32,
    I1,
    UNIT,
    UNKNOWN_LOC,
    ArrayAttr,
    Block,
    Builder,
    ComplexType,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseStringsAttr,
    DictAttr,
    FloatAttr,
    FloatType,
    FunctionType,
    IntegerAttr,
    IntegerType,
    Region,
    SymbolRefAttr,
    TensorType,
    TypeAttr,
    to_attribute,
)
from tfx_opt.ir.elements import pack, scalar_type
from tfx_opt.ir.floats import FLOAT_FORMATS
from tfx_opt.ir.locations import CallSiteLoc, FileLoc, NameLoc, fuse
from tfx_opt.ir.spelling import from_bytes
from tfx_opt.ir.types import INDEX, MemRefType, TupleType, VectorType

# Not every pattern of bits is a canonical f80.
FLOATS = [FloatType(name) for name in FLOAT_FORMATS if name not in ("f80", "f128")]
INTEGERS = [I1, INDEX, *(IntegerType(width, prefix) for width in (4, 8, 32, 64, 128) for prefix in ("i", "si", "ui"))]


class RandomIR(random.Random):
    def text(self, shortest=0):
        return from_bytes(bytes(self.choices(b'ab_.0 "\\\n{<%\xc3\xa9\xff', k=self.randint(shortest, 5))))

    def some(self, make, most=3):
        return tuple(make() for _ in range(self.randint(0, most)))

    def number_type(self):
        return self.choice([*INTEGERS, *FLOATS, ComplexType(F32), ComplexType(IntegerType(8))])

    def tensor_type(self):
        shape = self.choice([None, self.some(lambda: self.choice([-1, 0, 1, 7]))])
        handle = tf_type.ResourceType((TensorType((2,), tf_type.VARIANT),))
        return TensorType(shape, self.choice([self.number_type(), tf_type.STRING, handle]))

    def type(self):
        return self.choice(
            [
                *[self.tensor_type] * 4,
                self.number_type,
                lambda: TupleType(self.some(self.type, 2)),
                lambda: FunctionType(self.some(self.type, 2), self.some(self.type, 2)),
                lambda: VectorType((2, 4), F32, self.choice([(), (1,)])),
                lambda: MemRefType(self.choice([None, (3, -1)]), F32, self.choice([(), (IntegerAttr(2),)])),
            ]
        )()

    def bits(self, scalar):
        if scalar is F32 and self.random() < 0.5:
            return struct.unpack("<I", struct.pack("<f", round(self.uniform(-9, 9), 2)))[0]
        return self.getrandbits(scalar.width)

    def dense(self):
        shape = self.choice([(), (0,), (3,), (2, 1, 2), (101,)])
        type = TensorType(shape, self.number_type())
        scalar = scalar_type(type.element)
        count = (self.choice([1, type.size]) if type.size else 0) * (1 if scalar is type.element else 2)
        return DenseElementsAttr(type, pack([self.bits(scalar) for _ in range(count)], scalar))

    def attribute(self):
        integer, real = self.choice(INTEGERS), self.choice(FLOATS)
        return self.choice(
            [
                self.dense,
                lambda: UNIT,
                lambda: IntegerAttr(self.bits(integer), integer),
                lambda: FloatAttr(self.bits(real), real),
                lambda: to_attribute(self.text()),
                lambda: TypeAttr(self.type()),
                lambda: SymbolRefAttr(self.text(1), self.some(lambda: self.text(1), 1)),
                lambda: ArrayAttr(self.some(self.attribute)),
                lambda: DictAttr.of(self.attributes()),
                lambda: DenseArrayAttr(F32, self.some(lambda: self.bits(F32))),
                lambda: DenseStringsAttr(TensorType((2,), tf_type.STRING), (self.randbytes(2), self.randbytes(1))),
                lambda: tf_type.ShapeAttr(self.tensor_type().shape),
            ]
        )()

    def attributes(self):
        return dict(self.some(lambda: (self.text(1), self.attribute())))

    def location(self):
        return self.choice(
            [
                *[lambda: FileLoc(self.text(), self.randint(0, 9), self.randint(0, 9))] * 2,
                lambda: UNKNOWN_LOC,
                lambda: NameLoc(self.text(), self.location()),
                lambda: CallSiteLoc(self.location(), self.location()),
                lambda: fuse(self.some(self.location, 2)),
            ]
        )()

    def fill(self, block, values, depth):
        """Append unregistered ops, some with regions or in islands, and return the values now in scope."""
        values = [*values, *block.arguments]
        for _ in range(self.randint(0, 4)):
            build = Builder(block, location=self.location())
            if depth and self.random() < 0.25:
                values += build.insert(self.graph(values, depth - 1)).results
                continue
            regions = [self.region(values, depth - 1) for _ in range(self.choice([0, 0, 1, 2]) if depth else 0)]
            operands = self.choices(values, k=self.randint(0, 3)) if values else []
            values += build.op("tf.Op", operands, self.some(self.type), self.attributes(), regions=regions).results
        return values

    def region(self, values, depth):
        blocks = [Block(self.some(self.type), self.location()) for _ in range(self.randint(1, 3))]
        for block in blocks:
            self.fill(block, values, depth)
            Builder(block).op("tf.Jump", successors=self.choices(blocks[1:], k=2) if blocks[1:] else ())
        return Region(*blocks)

    def graph(self, values, depth):
        build, controls, values = Builder(Block(), location=self.location()), [], list(values)
        for _ in range(self.randint(0, 3)):
            body = Block()
            self.fill(body, values, depth)
            last = body.last or Builder(body, location=self.location()).op("tf.Op")
            island = Island.build(body.ops, last.results, controls[self.randint(0, 2) :], last.location)
            values += build.insert(island).outputs
            controls.append(island.control)
        build.op("tf_executor.fetch", [*values[-2:], *controls[-1:]])
        return Graph.around(build.block, self.location())

    def module(self):
        module = Module.empty()
        for index in range(self.randint(1, 2)):
            function = Func.build(f"{self.text()}{index}", self.some(self.type), (), location=self.location())
            Builder(function.body).op("func.return", self.fill(function.body, [], depth=2)[-2:])
            function.update_type()
            function.set_argument_attrs([{"tf.a": self.attribute()} for _ in function.arguments])
            module.body.append(function)
        return module


def structure(root):
    """All that IR consists of, in a form that compares without going through the printer."""
    ops = list(root.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [value for op in ops for value in op.results] + [value for block in blocks for value in block.arguments]
    number = {item: index for index, item in enumerate([*ops, *blocks, *values])}
    described = [
        (
            op.name, dict(op.attributes), op.properties, op.location.resolved(), op.result_types,
            [number[item] for item in (*op.operands, *op.successors)],
            [[[number[inner] for inner in block.ops] for block in region.blocks] for region in op.regions],
        )
        for op in ops
    ]  # fmt: skip
    return described, [[(value.type, value.location.resolved()) for value in block.arguments] for block in blocks]
