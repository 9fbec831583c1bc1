import subprocess
import sys

import pytest

import tfx_opt
from tfx_opt.analysis.cache import analysis_of
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.pipeline.registry import find_pass, pass_names

TEXT = "func.func @used() { return }\nfunc.func private @unused() { return }"


def test_parse_run_and_print():
    module = tfx_opt.parse(TEXT)
    tfx_opt.run_pipeline(module, "symbol-dce")
    assert tfx_opt.to_text(module) == "module {\n  func.func @used() {\n    return\n  }\n}\n"


def test_errors_are_located():
    with pytest.raises(tfx_opt.DiagnosticError, match=r"^model\.mlir:2:3: error: custom op 'oops' is unknown"):
        tfx_opt.parse("module {\n  oops\n}", filename="model.mlir")


@pytest.mark.parametrize(
    "text",
    ["a(", "symbol-dce{", "symbol-dce)", "symbol-dce symbol-dce", "func.func(symbol-dce)", "a(" * 99, "cse," * 30_000],
)
def test_a_bad_pipeline_is_refused(text):
    with pytest.raises(tfx_opt.PipelineError):
        parse_pipeline(text)


def test_a_pipeline_reads_back_from_its_text():
    pipeline = parse_pipeline("""symbol-privatize{exclude=a,"b, c",'d"'},tf-executor-graph-pruning""")
    assert next(pipeline.steps()).options == {"exclude": ("a", "b, c", 'd"')}
    assert parse_pipeline(str(pipeline)) == pipeline


@pytest.mark.parametrize("name", pass_names())
def test_every_pass_is_where_its_name_says_and_describes_itself(name):
    assert find_pass(name).summary.endswith(".")


def test_an_analysis_is_kept_until_the_ir_changes(own_passes):
    counts = []

    def count_functions(module):
        counts.append(len(module.body.ops))

    module_pass("test-count")(lambda module: analysis_of(module, count_functions))
    tfx_opt.run_pipeline(tfx_opt.parse(TEXT), "test-count,test-count,symbol-dce,test-count,symbol-dce,test-count")
    assert counts == [2, 1]


def test_an_installed_package_adds_passes(tmp_path):
    (tmp_path / "renamer.py").write_text(
        "from tfx_opt.pipeline import function_pass\n"
        "function_pass('rename')(lambda function: function.set_attr('sym_name', 'renamed'))\n"
    )
    (info := tmp_path / "renamer-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: renamer\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tfx_opt.passes]\nrenamer = renamer\n")
    program = (
        "import tfx_opt as t; m = t.parse('func.func @f() { return }')\n"
        "t.run_pipeline(m, 'rename'); print(t.to_text(m))"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "@renamed" in run.stdout
