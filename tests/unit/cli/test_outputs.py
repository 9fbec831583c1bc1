"""An output never destroys an input, and never holds something other than its name says."""

import pytest
from commands import MODEL, posix_only, shell

pytestmark = posix_only
GRAPH = 'node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }\n'
GRAPH += 'node { name: "y" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }\n'


@pytest.fixture
def folder(tmp_path):
    files = {"m.mlir": MODEL, "model": MODEL, "graph": GRAPH, "g.pbtxt": GRAPH, "in.npz": "arrays", "plugin.py": ""}
    files |= {"saved/saved_model.pb": "graph", "saved/assets/words": "a", "c.meta": "graph", "c.data-0-of-1": "weights"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "soft").symlink_to("m.mlir")
    (tmp_path / "hard").hardlink_to(tmp_path / "m.mlir")
    (tmp_path / "g.mlir").symlink_to("g.pbtxt")
    return tmp_path


def refusal(line, folder):
    """The message of a run that fails and leaves every file as it was."""
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    done = shell(line, folder)
    assert done.returncode == (2 if line.startswith("tfx-inspect") else 1)
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before
    return done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "tfx-inspect view model -o model",
        "tfx-inspect view m.mlir -o hard",
        "tfx-run m.mlir -o soft",
        "tfx-run -o model < model",
        "tfx-run m.mlir --inputs in.npz -o ./in.npz",
        "tfx-reduce m.mlir --test true -o m.mlir",
        "tfx-translate -graphdef-to-mlir graph -o graph",
        "tfx-opt graph -o graph",
        "tfx-opt g.pbtxt --output-dir .",
        "tfx-opt m.mlir -o m.mlir --mlir-elide-elementsattrs-if-larger=4",
        "tfx-opt m.mlir >> m.mlir",
        "tfx-opt m.mlir --mlir-pass-pipeline-crash-reproducer=soft",
        "tfx-opt m.mlir --check-semantics --check-save-inputs hard",
        "tfx-opt m.mlir --load-pass-plugin plugin.py -o plugin.py",
        "tfx-opt saved -o saved/assets/words",
        "tfx-opt c.meta -o c.data-0-of-1",
    ],
)
def test_an_input_is_not_overwritten(folder, line):
    assert "would overwrite the input" in refusal(line, folder)


def test_a_file_is_rewritten_in_place_in_its_own_format(folder):
    assert shell("tfx-opt soft -symbol-privatize -o m.mlir && tfx-opt g.pbtxt -o g.pbtxt", folder).returncode == 0
    assert "func.func private @main" in (folder / "m.mlir").read_text()
    assert '\n  op: "Neg"\n' in (folder / "g.pbtxt").read_text()


@pytest.mark.parametrize(
    ("line", "named", "offered"),
    [
        ("tfx-reduce missing --test true -o new/", "a folder", "MLIR text"),
        ("tfx-translate -graphdef-to-mlir missing -o saved", "a folder", "MLIR text"),
        ("tfx-opt missing -o x.onnx", "an ONNX model", "MLIR text"),
        ("tfx-opt missing -o x.MLModel", "a Core ML model", "MLIR text"),
        ("tfx-opt missing -o saved/saved_model.pb", "a part of a SavedModel", "MLIR text"),
        ("tfx-translate -graphdef-to-mlir missing -o x.pb", "a GraphDef", "MLIR text"),
        ("tfx-translate -mlir-to-graphdef missing -o x.h5", "a Keras model", "a GraphDef"),
        ("tfx-reduce missing --test true -o x.pb", "a GraphDef", "MLIR text"),
        ("tfx-run m.mlir -o m.mlir", "MLIR text", "numpy arrays"),
        ("tfx-inspect view m.mlir -o m.mlir", "MLIR text", "a web page"),
    ],
)
def test_a_misleading_name_is_refused_before_the_input_is_read(folder, line, named, offered):
    assert f"names {named}, but only {offered}" in refusal(line, folder)


@pytest.mark.parametrize("line", ["tfx-opt model -o m.mlir", "tfx-opt m.mlir model --output-dir ."])
def test_a_read_only_file_is_kept(folder, line):
    (folder / "m.mlir").chmod(0o444)
    assert "m.mlir: Permission denied: the file is read-only" in refusal(line, folder)


def test_a_missing_folder_is_found_before_the_input_is_read(folder):
    assert "nowhere/x.mlir: No such file" in refusal("tfx-opt missing -o nowhere/x.mlir", folder)


@pytest.mark.parametrize(
    "line",
    [
        "tfx-opt m.mlir -o /dev/stdout >> log",
        "tfx-opt m.mlir -o /dev/stderr 2>> log",
        "tfx-opt m.mlir -o /dev/fd/3 3>> log",
        "tfx-reduce m.mlir --test 'grep -q Neg' -o /dev/stdout >> log",
    ],
)
def test_a_file_that_the_shell_opened_is_appended_to(folder, line):
    assert shell(f"echo earlier > log && {line}", folder).returncode == 0
    log = (folder / "log").read_text()
    assert (log.splitlines()[0], log.count("tf.Neg")) == ("earlier", 1)
