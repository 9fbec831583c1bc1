import pytest
from hlo_cases import FAMILIES, case, digest
from own_inputs import ROOT, in_full

import tfx_opt
from tfx_opt.dialects.hlo.bytecode.artifact import portable_artifact
from tfx_opt.dialects.hlo.bytecode.spreading import gathered, tensor_of
from tfx_opt.dialects.hlo.bytecode.versions import HISTORY
from tfx_opt.dialects.hlo.ops.table import TABLE
from tfx_opt.formats.bytecode import module_from_bytes
from tfx_opt.ir.dialect import spec_for

RECORDED = ROOT / "tests/lit/formats/bytecode/Inputs"


@pytest.mark.parametrize("release", ["0.9.0", "1.17.0"])
def test_what_jaxlib_wrote_is_written_again(release):
    module = tfx_opt.load(RECORDED / f"{release}.mlirbc")
    for name in {"newest", "mesh_groups"} & set(module.body.symbols):
        module.body.symbols[name].erase()
    before = in_full(module)
    data = portable_artifact(module, release)
    assert in_full(module_from_bytes(data)) == before == in_full(module)
    assert data[:20] == (RECORDED / f"{release}.mlirbc").read_bytes()[:20]
    assert b"stablehlo" not in data.replace(b"stablehlo.mlir", b"")


@pytest.mark.parametrize("family", FAMILIES)
def test_an_artifact_computes_what_its_module_did(family):
    text, inputs, results = case(family, 0)
    module = module_from_bytes(portable_artifact(tfx_opt.parse(text)))
    assert digest(tfx_opt.run(module, inputs).results) == digest(results)


def test_every_op_has_a_version():
    assert {name.removeprefix("stablehlo.") for name in TABLE.names() if name.startswith("stablehlo.")} <= set(HISTORY)


@pytest.mark.parametrize(
    ("op", "release", "reason"),
    [
        ("stablehlo.tan %x : tensor<2xf32>", "1.3.0", "it has no such op"),
        ("chlo.erf %x : tensor<2xf32> -> tensor<2xf32>", "1.17.0", "it has no such op"),
        ("stablehlo.abs %x {my.mark} : tensor<2xf32>", "1.17.0", "it has no attribute 'unit'"),
        ("stablehlo.convert %x : (tensor<2xf32>) -> tensor<2xi2>", "1.1.0", "it has no type 'i2'"),
        (
            "stablehlo.log %x {result_accuracy = #stablehlo.result_accuracy<mode = "
            "#stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>",
            "1.9.0",
            "it has no 'result_accuracy'",
        ),
    ],
)
def test_what_a_release_lacks_is_refused(op, release, reason):
    module = tfx_opt.parse(f"func.func @f(%x: tensor<2xf32>) {{\n%y = {op}\nreturn }}")
    with pytest.raises(tfx_opt.DiagnosticError, match=f":2:6: error: .* of StableHLO {release}: {reason}"):
        portable_artifact(module, release)


@pytest.mark.parametrize("release", ["0.8.0", "1.18.0", "1.0", "current"])
def test_an_unknown_release_is_refused(release):
    with pytest.raises(ValueError, match=r"is not a release of StableHLO from 0.9.0 to 1.17.0"):
        portable_artifact(tfx_opt.parse(""), release)


def test_an_op_of_a_newer_release_is_named():
    data = (RECORDED / "1.17.0.mlirbc").read_bytes()
    for old, new in ((b"return_v1", b"return_v9"), (b"cholesky_v1", b"cholesky_v9")):
        with pytest.raises(tfx_opt.DiagnosticError, match=rf"'vhlo.{new.decode()}'.*\nhint: export it again"):
            module_from_bytes(data.replace(old, new))


def test_a_list_of_the_wrong_type_is_refused():
    with pytest.raises(ValueError, match="expected a short list of i1"):
        gathered(spec_for("stablehlo.convolution"), {"window_reversal": tensor_of((2, 1))})
