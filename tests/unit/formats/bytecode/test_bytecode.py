import random
import tracemalloc

import pytest
from own_inputs import ROOT, in_full, valid_modules
from random_ir import RandomIR, structure

import tfx_opt
from tfx_opt.formats.bytecode import Bytecode, module_from_bytes
from tfx_opt.formats.bytecode.cursor import Cursor
from tfx_opt.formats.bytecode.layout import MAGIC, Section
from tfx_opt.formats.bytecode.output import Output

RECORDED = ROOT / "tests/lit/formats/bytecode/Inputs"


def written(module, version=6):
    return b"".join(Bytecode().write(module, version=version))


def read(data):
    return module_from_bytes(data, allow_unregistered=True)


def test_every_test_input_survives_a_round_trip():
    inputs = list(valid_modules())
    assert len(inputs) > 500
    for index, (place, module) in enumerate(inputs):
        assert in_full(read(written(module, 6 if index % 2 else index // 2 % 6))) == in_full(module), place


@pytest.mark.parametrize("seed", range(28))
def test_random_ir_survives_a_round_trip(seed):
    module = RandomIR(seed).module()
    assert structure(read(written(module, seed % 7))) == structure(module)


def test_numbers_of_every_size():
    numbers = [max((1 << bits) + step, 0) for bits in range(64) for step in (-1, 0)] + [(1 << 64) - 1]
    signed = [sign * number for number in numbers if number < 1 << 63 for sign in (1, -1)] + [-(1 << 63)]
    output = Output(None)
    output.many(output.number, numbers)
    output.many(output.signed, signed)
    data = b"".join(output.pieces())
    cursor = Cursor(data, 0, len(data), "")
    assert (cursor.many(cursor.number), cursor.many(cursor.signed)) == (tuple(numbers), tuple(signed))


def test_weights_are_not_copied_when_written_and_only_once_when_read():
    size = 1 << 22
    weights = random.Random(0).randbytes(size)
    module = tfx_opt.parse(f'%c = arith.constant dense<"0x{weights.hex()}"> : tensor<{size}xi8>')
    held = module.body.first.attributes["value"].data
    pieces = Bytecode().write(module)
    assert any(piece is held for piece in pieces)
    data = b"".join(pieces)
    tracemalloc.start()
    read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * size


def test_load_and_save(tmp_path):
    module = tfx_opt.parse("func.func private @f()")
    tfx_opt.save(module, tmp_path / "a.mlirbc", version=3)
    data = (tmp_path / "a.mlirbc").read_bytes()
    assert data.startswith(MAGIC + b"\7")
    (tmp_path / "misnamed.mlir").write_bytes(data)
    assert in_full(tfx_opt.load(tmp_path / "misnamed.mlir")) == in_full(tfx_opt.load(data)) == in_full(module)


@pytest.mark.parametrize("name", ["dialects", "0.9.0"])
def test_a_file_cut_anywhere_is_refused_with_an_offset(name):
    data = (RECORDED / f"{name}.mlirbc").read_bytes()
    for size in range(len(data)):
        with pytest.raises(tfx_opt.DiagnosticError, match=r"at byte \d+, "):
            read(data[:size])


def numbers(*values):
    output = Output(None)
    for value in values:
        output.raw(value) if isinstance(value, bytes) else output.number(value)
    return b"".join(output.pieces())


UNKNOWN_LOCATION = numbers(15)
NAME = numbers(2, 1)


def crafted(attributes=(), ops=None, version=6):
    """A file with one op `a.a`. After the location and the string "a" come `attributes`, and the op holds the last."""
    entries = [UNKNOWN_LOCATION, NAME, *attributes, numbers(1, 1, 1, len(attributes) + 1)]
    sections = {
        Section.STRINGS: numbers(2, 2, 8, b"builtin\0a\0"),
        Section.DIALECTS: numbers(2, 0, 2, 1, 1, 1, 2),
        Section.ENTRY_SIZES: numbers(len(entries), 0, 0, len(entries), *[len(entry) * 2 + 1 for entry in entries]),
        Section.ENTRIES: b"".join(entries),
        Section.OPS: ops or numbers(2, 0, b"\1", 0, len(entries) - 1),
    }
    return numbers(
        MAGIC, version, b"test\0", *[numbers(bytes([kind]), len(data), data) for kind, data in sections.items()]
    )


def test_the_crafted_file_is_sound():
    assert '"a.a"() {a = [unit, unit]}' in tfx_opt.to_text(read(crafted([numbers(7), numbers(0, 2, 2, 2)])))


OP_WITH_REGION = numbers(0, b"\x10", 0, 2, 1, 0, 2)
FAULTS = {
    "version 7 is too new": crafted(version=7),
    "this attribute contains itself": crafted([numbers(0, 1, 3), numbers(0, 1, 2)]),
    "no room for 1099511627776 more items": crafted([numbers(0, 1 << 40)]),
    "there is no attribute 99": crafted([numbers(0, 1, 99)]),
    "no attribute that we know by the code 77": crafted([numbers(77)]),
    "expected a LocationAttr, but found a StringAttr": crafted([numbers(10, 1, 1)]),
    "stands for far more than the whole file": crafted([numbers(0, 2, last, last) for last in range(1, 60)]),
    "the op or its attributes nest too deeply": crafted([numbers(0, 1, last) for last in range(1, 30_000)]),
    "nest": crafted(ops=numbers(2) + OP_WITH_REGION * 3000),
    "there is no value 5": crafted(ops=numbers(2, 0, b"\4", 0, 1, 5)),
    "there is no block 0": crafted(ops=numbers(2, 0, b"\x08", 0, 1, 0)),
    "the section of ops ends too soon": crafted(ops=numbers(1 << 50)),
    "fewer values than it declares": crafted(ops=numbers(2, 0, b"\x10", 0, 2, 1, 1, 0)),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(tfx_opt.DiagnosticError, match=rf"from test: at byte \d+, .*{message}"):
        read(FAULTS[message])
