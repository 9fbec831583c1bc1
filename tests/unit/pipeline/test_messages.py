"""What an error says of unknown passes, of passes that have run, and of plugins."""

import pytest
from commands import MODEL, posix_only, shell

import tfx_opt
from tfx_opt.dialects.tf.analysis.node_names import NodeNames
from tfx_opt.pipeline import function_pass, pipeline


@pytest.mark.parametrize(
    ("before", "hint", "left"),
    [
        ("cse", "run inline first", ["run inline first"]),
        ("inline", "run inline first", []),
        ("inline,cse", "run inline first, or set keep=true", ["set keep=true"]),
        ("inline", "open it once; the pass inline may do that", ["open it once"]),
        ("inline", "inline, symbol-dce or sccp may help", ["try also symbol-dce, sccp"]),
        ("test-both", "test-both produces this form", []),
        ("cse", "test-both produces this form", ["test-both produces this form"]),
        (
            "cse",
            "it was valid before 'cse'; see @cse, or cse-notes",
            ["it was valid before 'cse'; see @cse, or cse-notes"],
        ),
    ],
)
def test_no_hint_recommends_a_pass_that_has_run(own_passes, before, hint, left):
    pipeline("test-both")(lambda: "cse,symbol-dce")

    @function_pass("test-refuse")
    def refuse(function):
        raise function.error("no").hint(hint)

    with pytest.raises(tfx_opt.DiagnosticError) as caught:
        tfx_opt.run_pipeline(tfx_opt.parse(MODEL), f"{before},test-refuse,inline")
    assert caught.value.diagnostics[0].hints == left


def test_a_hint_gives_no_lines_for_a_graph_that_has_none():
    module = tfx_opt.parse("func.func @f() {\n" + '"tf.NoOp"() : () -> () loc("twin")\n' * 2 + "return\n}")
    for op in module.walk():
        op.origin = None
    with pytest.raises(tfx_opt.DiagnosticError, match="hint: save the model as MLIR text"):
        NodeNames(module).op("twin")


PLUGIN = """from tfx_opt import canonical, fold, function_pass
from tfx_opt.pipeline import pipeline

def helper():
    return {}["key"]

function_pass("in-helper")(lambda function: helper())
function_pass("in-our-code")(lambda function: function.replace_with(None))
function_pass("no-parameter")(lambda: None)
pipeline("in-pipeline")(lambda: open("missing"))
canonical("tf.Neg")(lambda op, build: 1 / 0)
fold("tf.Cos")(lambda op, constants: int("x"))
"""


@posix_only
@pytest.mark.parametrize(
    ("arguments", "line", "kind"),
    [
        ("neg.mlir -in-helper", 5, "KeyError"),
        ("neg.mlir -in-our-code", 8, "TypeError"),
        ("neg.mlir -no-parameter", 9, "TypeError"),
        ("neg.mlir -in-pipeline", 10, "FileNotFoundError"),
        ("neg.mlir -canonicalize", 11, "ZeroDivisionError"),
        ("neg.mlir -inline", 11, "ZeroDivisionError"),
        ("neg.mlir cos.mlir --output-dir out -j2 -canonicalize", 11, "ZeroDivisionError"),
        ("cos.mlir -canonicalize", 12, "ValueError"),
        ("cos.mlir -sccp", 12, "ValueError"),
    ],
)
def test_an_exception_in_a_plugin_is_shown_at_its_line(tmp_path, arguments, line, kind):
    for name, text in {"plugin.py": PLUGIN, "neg.mlir": MODEL, "cos.mlir": MODEL.replace("Neg", "Cos")}.items():
        (tmp_path / name).write_text(text)
    done = shell(f"tfx-opt --load-pass-plugin plugin.py {arguments}", tmp_path)
    headline, source, *_ = done.stderr.splitlines()
    assert (done.returncode, headline.partition(" error: ")[0], kind in headline) == (1, f"plugin.py:{line}:1:", True)
    assert source == PLUGIN.splitlines()[line - 1]


@posix_only
@pytest.mark.parametrize("source", ["\n\nimport no_such_module\n", "\n\ndef f(:\n"])
def test_a_plugin_that_fails_to_load_is_shown_at_its_line(tmp_path, source):
    (tmp_path / "broken.py").write_text(source)
    assert shell("tfx-opt --load-pass-plugin broken.py", tmp_path).stderr.startswith("broken.py:3:")
    (info := tmp_path / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tfx_opt.passes]\nbroken = broken\n")
    assert "broken.py:3: " in shell('PYTHONPATH="$PWD:$PYTHONPATH" tfx-opt -cse', tmp_path).stderr
