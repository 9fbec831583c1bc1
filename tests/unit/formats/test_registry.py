"""Choosing a format, and adding one. The plugin is that of docs/extend/format.md."""

import codecs
from typing import Literal

import pytest
from commands import MODEL, posix_only, shell
from manual import ROOT, blocks

import tfx_opt
from tfx_opt.formats.registry import FORMATS, known_formats

PAGE = ROOT / "docs/extend/format.md"
DIALECT = tfx_opt.Dialect("formats", registered=False)


@pytest.fixture
def own_formats(monkeypatch):
    known_formats()
    monkeypatch.setattr(FORMATS, "_items", {name: list(items) for name, items in FORMATS._items.items()})


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "chain.py").write_text(blocks(PAGE, "python")[0])
    (tmp_path / "a.chain").write_text("CHAIN\nAbs\n")
    return tmp_path


def add_format(name, **keywords):
    """Its modules are named after it."""

    @DIALECT.format(name, **keywords)
    class Named:
        def read(self, file, *, mode: Literal["a", "b"] = "a"):
            return tfx_opt.parse(f"module @{name} {{}}")

        def write(self, module):
            return name.encode()


@posix_only
def test_the_page(folder):
    done = shell("set -e\n" + blocks(PAGE, "sh")[0], folder)
    assert done.returncode == 0, done.stderr
    assert (folder / "short.chain").read_text() == "CHAIN\nAbs\n"
    assert tfx_opt.run(tfx_opt.load(folder / "short.pb"), [[-1, 2, -3, 4]]).results[0].tolist() == [1, 2, 3, 4]


@posix_only
@pytest.mark.parametrize(
    ("line", "status", "shown"),
    [
        ("tfx-inspect summary a.chain --chain-size 7", 0, "tensor<7xf32>"),
        ("tfx-reduce a.chain --test 'grep -q Abs'", 0, "tf.Abs"),
        ("tfx-opt - --output-format chain < a.chain", 0, "CHAIN\nAbs\n"),
        ("tfx-opt --help", 0, "The length of the input."),
        ("tfx-opt a.chain --chain-size big", 1, "'big' is not an integer"),
        ("tfx-opt a.chain --input-format mlir", 1, "a.chain:1:1: error:"),
        ("tfx-opt a.chain --output-format chian", 1, "did you mean 'chain'"),
        ("tfx-opt a.chain --output-format saved-model", 1, "a SavedModel is a folder"),
        ("tfx-opt a.chain --output-format mlir -o a.chain", 1, "in another format"),
        ("tfx-run a.chain -o b.chain", 1, "names a chain of ops"),
    ],
)
def test_every_command_knows_a_plugins_format(folder, line, status, shown):
    done = shell(f"{line} --load-pass-plugin chain.py", folder)
    assert (done.returncode, shown in done.stdout + done.stderr) == (status, True), done.stderr


def test_the_caller_comes_first_then_the_magic_number_then_the_suffix(own_formats, tmp_path):
    add_format("one", suffixes=".one", magic=b"ONE")
    add_format("two", suffixes=".two .two.pb")
    for name, data, chosen, expected in [
        ("x.one", b"ONE", "two", "two"),
        ("x.two", b"ONE", None, "one"),
        ("x.ONE", b"other", None, "one"),
        ("x.two.pb", b"// a comment", None, "two"),
        ("x.one", b"module @text {}", None, "text"),
    ]:
        (tmp_path / name).write_bytes(data)
        assert tfx_opt.load(tmp_path / name, format=chosen).get_str("sym_name") == expected


def test_what_is_refused_yields_to_a_format(own_formats, tmp_path):
    keras, module = b"\x89HDF\r\n", tfx_opt.parse(MODEL)
    with pytest.raises(tfx_opt.DiagnosticError, match="this is an HDF5 file"):
        tfx_opt.load(keras)
    with pytest.raises(ValueError, match="names a Keras model"):
        tfx_opt.save(module, tmp_path / "x.h5")
    add_format("keras", suffixes=".h5", magic=lambda file: file.head[1:4] == b"HDF")
    assert tfx_opt.load(keras).get_str("sym_name") == "keras"
    tfx_opt.save(module, tmp_path / "x.h5")
    assert (tmp_path / "x.h5").read_bytes() == b"keras"
    with pytest.raises(TypeError, match="the option 'mode' must be"):
        tfx_opt.load(keras, mode="c")


def test_a_plugins_mistakes(own_formats, tmp_path):
    class Careless:
        def read(self, file):
            module = tfx_opt.parse(MODEL)
            next(module.walk("func.return")).erase()
            return module if file.size else None

        def write(self, module):
            pass

    class NoDefault:
        def read(self, file, *, size):
            pass

    for mistake, message in [
        (lambda: DIALECT.format(Careless), "needs a name"),
        (lambda: DIALECT.format("x", suffixes="x"), "must be like '.a .b'"),
        (lambda: DIALECT.format("x", magic="X"), "must be bytes or a function"),
        (lambda: DIALECT.format("x")(lambda file: None), "must be a class"),
        (lambda: DIALECT.format("x")(NoDefault), "'size' of the format 'x' needs a default"),
        (lambda: DIALECT.format("x")(Careless) and tfx_opt.load(b"", format="x"), "must return a Module"),
        (lambda: tfx_opt.load(b"1", format="x"), "terminator"),
        (lambda: tfx_opt.save(tfx_opt.parse(MODEL), tmp_path / "x", format="x"), "must return bytes or a str"),
    ]:
        with pytest.raises((TypeError, ValueError, tfx_opt.DiagnosticError), match=message):
            mistake()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", [MODEL, 'node {\n name: "x" op: "NoOp" }\n'])
@pytest.mark.parametrize("damage", [b"\x00\xd8x\x00", b"x"])
def test_damaged_utf16_is_an_error_at_its_place(text, damage):
    data = codecs.BOM_UTF16_LE + text.encode("utf-16-le") + damage
    with pytest.raises(tfx_opt.DiagnosticError, match=f":{text.count(chr(10)) + 1}:1: error: .* damaged UTF-16"):
        tfx_opt.load(data)


def test_a_character_may_span_the_end_of_the_head():
    text = 'node { name: "x" op: "NoOp" } #'.ljust((1 << 15) - 2) + "\U0001f600"
    assert list(tfx_opt.load(text.encode("utf-16")).walk("tf.NoOp"))


def test_a_string_may_hold_any_bytes():
    assert '"\\FF\\FE"' in tfx_opt.to_text(tfx_opt.load(b'module attributes {a.b = "\xff\xfe"} {}'))


@posix_only
def test_an_installed_plugins_format_needs_no_flag(folder):
    (info := folder / "chain-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: chain\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tfx_opt.passes]\nchain = chain\n")
    done = shell('PYTHONPATH=".:$PYTHONPATH" tfx-inspect summary a.chain --chain-size=7', folder)
    assert "tensor<7xf32>" in done.stdout, done.stderr
