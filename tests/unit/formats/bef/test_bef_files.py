import random
import struct

import pytest
from random_bef import random_program, to_bef

import tfx_opt
from tfx_opt.formats.bef.sections import Cursor, Output, Section, join_sections, split_sections
from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir import UNKNOWN_LOC
from tfx_opt.ir.locations import CallSiteLoc, NameLoc, node_name

ONE_KERNEL = """func.func @f(%x: i32) -> i32 {
  %y = "k"(%x) {a = 5 : i16} : (i32) -> i32 loc(unknown)
  tfrt.return %y : i32
} loc(unknown)"""


def sections_of(data):
    return {id: Output(cursor.take(cursor.left)) for id, cursor in split_sections(InputFile(data)).items()}


def with_attribute(text):
    return f'func.func @f() {{\n"k"() {{a = {text}}} : () -> ()\ntfrt.return\n}}'


def refusal(data):
    with pytest.raises(tfx_opt.DiagnosticError) as caught:
        tfx_opt.load(data, format="bef")
    return caught.value.diagnostics[0].message


@pytest.mark.parametrize(("number", "written"), [(0, "00"), (127, "7f"), (128, "8100"), (16385, "818001")])
def test_a_number_has_its_most_significant_group_first(number, written):
    output = Output()
    output.number(number)
    assert output.hex() == written
    assert Cursor(InputFile(b""), "it", bytes(output)).number() == number


def test_the_layout_of_a_function():
    sections = sections_of(to_bef(ONE_KERNEL))
    entry = [0xABABABAB, 0xCDCDCDCD, 0, 0, 0, 2, 0, 1, 2, 0, 1]
    kernel = [0, 0, 1, 1, 0, 1, 0, 0, 0, 1]
    tables = bytes([1, 2, 1, 1, 2, 0, 0, 0, 44, 1, 0, 1])
    assert sections[Section.FUNCTIONS] == tables + struct.pack("<21I", *entry, *kernel)
    assert sections[Section.STRINGS] == b"\0a\0f\0i32\0k\0"
    assert sections[Section.FUNCTION_INDEX] == bytes([1, 0, 0, 3, 1, 0, 1, 0])
    assert sections[Section.ATTRIBUTE_TYPES] == bytes([1, 0, 7])


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("[7]", "cccccccc 01000000 0700000000000000"),
        ("#corert.shape<?>", "cccccccc 08000c00 14000000 01000000 ffffffffffffffff"),
        ("dense<3> : tensor<2xi8>", "cccccccc 08061400 1e000000 1c000000 02000000 01000000 0200000000000000 0303"),
        ('["x"]', "04000c00 19000000 01000000 14000000 cccccc10 01000000 78"),
    ],
)
def test_the_layout_of_an_attribute(text, written):
    data = to_bef(with_attribute(text))
    assert sections_of(data)[Section.ATTRIBUTES] == bytes.fromhex(written)
    assert data.index(bytes.fromhex(written)) % 8 == 0


def random_attribute(rng, depth=0):
    type = rng.choice(["i8", "i16", "i32", "i64", "ui8", "ui64", "f16", "bf16", "f32", "f64"])
    numbers = [f"{rng.randrange(100)}{'.5' * ('f' in type)}" for _ in range(rng.randint(1, 3))]
    choices = [
        f"{numbers[0]} : {type}",
        f"[{', '.join([f'{number} : {type}' for number in numbers])}]",
        f"dense<[{', '.join(numbers)}]> : tensor<{len(numbers)}x{type}>",
        f'"{"x" * rng.randrange(6)}"',
        rng.choice([type, f"[{type}]", "true", "[]", "#corert.shape<*>", "#corert.shape<2x?>"]),
    ]
    if depth < 3 and rng.random() < 0.4:
        return f"[{', '.join([random_attribute(rng, depth + 1) for _ in range(3)])}]"
    return rng.choice(choices)


@pytest.mark.parametrize("seed", range(25))
def test_a_round_trip_changes_nothing(seed):
    rng = random.Random(seed)
    text = random_program(seed)[0] + with_attribute(", b = ".join([random_attribute(rng), random_attribute(rng)]))
    module, data = tfx_opt.parse(text, allow_unregistered_dialect=True), to_bef(text)
    again = tfx_opt.load(data)
    assert tfx_opt.to_text(again) == tfx_opt.to_text(module)
    kernels = [[op for op in each.body.walk() if op.name != "tfrt.return"] for each in (module, again)]
    assert [op.location.resolved() for op in kernels[0]] == [op.location for op in kernels[1]]


def test_every_cut_of_a_file_is_refused():
    data = to_bef(ONE_KERNEL)
    for size in range(2, len(data)):
        assert any(words in refusal(data[:size]) for words in ("is damaged", "lacks its optional sections"))


def test_a_newer_version_is_refused_but_a_new_section_is_skipped():
    data = to_bef(ONE_KERNEL)
    assert "too new: it has version 1" in refusal(data[:2] + b"\1" + data[3:])
    assert tfx_opt.to_text(tfx_opt.load(data + b"\x40\x04ab")) == tfx_opt.to_text(tfx_opt.load(data))


@pytest.mark.parametrize(
    ("word", "value", "message"),
    [
        (-10, 9, "names a kernel that does not exist"),
        (-8, 1 << 31, "ends too early"),
        (-3, 1, "reads a register before it is written"),
        (-2, 1, "has no type for the offset 1"),
        (-1, 0, "written twice"),
        (-1, 1 << 31, "do not fit its registers"),
    ],
)
def test_a_damaged_kernel_is_refused(word, value, message):
    sections = sections_of(to_bef(ONE_KERNEL))
    struct.pack_into("<I", sections[Section.FUNCTIONS], 4 * word, value)
    assert message in refusal(b"".join(join_sections(sections)))


def test_arrays_that_share_their_elements_cannot_stand_for_more_than_the_file():
    sections = sections_of(to_bef(with_attribute('["x"]')))
    level = struct.pack("<BBHI3I", 4, 0, 12, 24, 2, 24, 24) + b"\xcc\xcc\xcc\x1e"
    sections[Section.ATTRIBUTES] = Output(level * 60 + bytes(4))
    assert "has entries that overlap" in refusal(b"".join(join_sections(sections)))


def test_a_location_that_shares_its_parts_keeps_its_name(tmp_path):
    module = tfx_opt.parse(ONE_KERNEL, allow_unregistered_dialect=True)
    location = NameLoc("node", UNKNOWN_LOC)
    for _ in range(60):
        location = CallSiteLoc(location, location)
    module.body.first.body.first.location = location
    tfx_opt.save(module, str(tmp_path / "f.bef"))
    assert node_name(tfx_opt.load(str(tmp_path / "f.bef")).body.first.body.first.location) == "node"
