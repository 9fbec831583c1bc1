"""A run opens only the files that are the model's own, or that its user names."""

import pytest

from tfx_opt import DiagnosticError, SemanticsError, check_pipeline, module_pass, parse, run
from tfx_opt.interpreter.check import SemanticsCheck
from tfx_opt.interpreter.files import model_folder
from tfx_opt.ir import UNKNOWN_LOC
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline

S, R = "tensor<!tf_type.string>", "tensor<!tf_type.resource>"
COUNTING = f"""
    %t = "tf.HashTableV2"() {{key_dtype = !tf_type.string, value_dtype = i64, shared_name = "t"}} : () -> {R}
    "tf.InitializeTableFromTextFileV2"(%t, %path) {{key_index = -2, value_index = -1}} : ({R}, {S}) -> ()
    %n = "tf.LookupTableSizeV2"(%t) : ({R}) -> tensor<i64>
    return %n : tensor<i64>"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/own.txt").write_text("a\nb\n")
    (tmp_path / "model-other.txt").write_text("a\nb\nc\n")
    (tmp_path / "model/link.txt").symlink_to(tmp_path / "model-other.txt")
    return tmp_path / "model"


def saved(folder, text):
    (folder / "model.mlir").write_text(text)
    return parse(text, filename=str(folder / "model.mlir"))


def naming(folder, name):
    path = f'%path = "tf.Const"() {{value = dense<"{folder / name}"> : {S}}} : () -> {S}'
    return saved(folder, f"func.func @main() -> tensor<i64> {{\n{path}{COUNTING}\n}}")


def test_a_file_in_the_folder_is_read(folder):
    assert run(naming(folder, "own.txt")).results == [2]


@pytest.mark.parametrize("name", ["../model-other.txt", "link.txt"])
def test_a_file_outside_it_is_refused(folder, name):
    with pytest.raises(DiagnosticError, match=f"may not read '.*{name}': a run opens only the model's assets"):
        run(naming(folder, name))
    with pytest.raises(DiagnosticError, match="may not read"):
        check_pipeline(naming(folder, name), "cse", strict=True)


def test_a_file_that_the_user_names_is_read(folder):
    module = saved(folder, f"func.func @main(%path: {S}) -> tensor<i64> {{{COUNTING}\n}}")
    inputs = {"in0": str(folder / "../model-other.txt")}
    assert run(module, inputs).results == [3]
    assert check_pipeline(module, "cse", inputs=inputs, strict=True)["main"].passes == 1


def test_an_asset_outside_counts_only_if_an_importer_made_it(folder):
    body = COUNTING.replace("return %n : tensor<i64>", "return")
    module = saved(
        folder,
        f"""module attributes {{tf_saved_model.semantics}} {{
          "tf_saved_model.asset"() {{filename = "../model-other.txt", sym_name = "words"}} : () -> ()
          func.func @main(%path: {S} {{tf_saved_model.bound_input = @words}})
              attributes {{tf_saved_model.exported_names = ["main"]}} {{{body}}}
        }}""",
    )
    with pytest.raises(DiagnosticError, match="may not read"):
        run(module)
    module.body.first.origin = None
    assert run(module, folder=str(folder)).results == []


def return_the_second_argument(module):
    """Changes the result."""
    for op in module.walk("func.return"):
        op.set_operand(0, op.parent.arguments[1])


@pytest.fixture(autouse=True)
def passes(own_passes):
    module_pass("test-return-the-second-argument")(return_the_second_argument)


def test_an_error_in_an_imported_model_names_it():
    module, check = parse("func.func @main(%x: f32, %y: f32) -> f32 { return %x : f32 }"), SemanticsCheck()
    for op in [module, *module.walk()]:
        op.origin = None
        op.set_location(UNKNOWN_LOC)
    check.folder = "saved"
    with pytest.raises(SemanticsError, match=r"^saved:0:0: error: the pass"):
        PassManager(parse_pipeline("test-return-the-second-argument"), [check]).run(module)


def test_the_folder_of_a_model_is_itself_or_the_one_that_it_is_in(folder):
    assert model_folder(str(folder)) == model_folder(str(folder / "own.txt")) == str(folder)
    assert model_folder("-") is None


def reading(folder, name):
    path = f'%path = "tf.Const"() {{value = dense<"{folder / name}"> : {S}}} : () -> {S}'
    read = f'%all = "tf.ReadFile"(%path) : ({S}) -> {S}'
    return saved(folder, f"func.func @main() -> {S} {{\n{path}\n{read}\nreturn %all : {S}\n}}")


def test_read_file_gives_every_byte_at_the_time_of_the_run(folder):
    module = reading(folder, "own.txt")
    check_pipeline(module, "canonicalize", strict=True)
    (folder / "own.txt").write_bytes(b"a\r\n\xff\0")
    assert run(module).results[0].item() == b"a\r\n\xff\0"


@pytest.mark.parametrize(("name", "message"), [("link.txt", "may not read"), ("gone.txt", "cannot read")])
def test_read_file_has_the_same_limits(folder, name, message):
    with pytest.raises(DiagnosticError, match=message):
        run(reading(folder, name))
