"""Have XLA read and run the HLO that we write, as text and as a proto.

    python scripts/check_hlo_files.py PATH/TO/reference-hlo

Needs jaxlib==0.10.2. It checks that XLA reads the same program from both forms, that those of `programs.mlir` give our
interpreter's results, that a sharded graph is partitioned, and that constants of every type keep their bits.
Exits with 1 if anything differs.
"""

import argparse
import math
import runpy
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np

import tfx_opt
from tfx_opt.converter.xla_compilation import Argument, compile_for_xla
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.hlo.exporter import entry_function
from tfx_opt.ir import F32, DenseElementsAttr, FloatType, TensorType, Type
from tfx_opt.ir.elements import element_bytes, pack, scalar_type
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import dtype_of

CASES = Path(__file__).resolve().parent.parent / "tests/lit/formats/hlo"
ELEMENTS = """
    i1 i2 i4 i8 i16 i32 i64 ui2 ui4 ui8 ui16 ui32 ui64 f16 bf16 f32 f64 complex<f32> complex<f64>
    f8E5M2 f8E4M3 f8E3M4 f8E4M3FN f8E8M0FNU f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f4E2M1FN
"""
RANDOM = np.random.default_rng(0)


class Judge:
    def __init__(self, tool: str, folder: str) -> None:
        self._tool = runpy.run_path(tool)
        self._paths = [Path(folder, name) for name in ("program.hlo", "program.hlo.pb")]

    def read(self, module: Module) -> list[Any]:
        """What XLA makes of each form."""
        for path in self._paths:
            tfx_opt.save(module, path)
        return [self._tool["load"](path) for path in self._paths]

    def check_forms_agree(self, module: Module) -> list[Any]:
        programs = self.read(module)
        text, proto = [str(program).partition("\n")[2] for program in programs]  # Only the text counts the devices.
        assert text == proto, f"the text is\n{text}\nbut the proto is\n{proto}"
        return programs

    def check_results(self, module: Module) -> None:
        trials = [[made_up(type) for type in entry_function(module).type.inputs] for _ in range(4)]
        partitions = module.get_int("mhlo.num_partitions") or 1
        for program in self.check_forms_agree(module):
            for inputs, results in zip(trials, self._tool["execute"](program, trials, partitions)):
                for result, expected in zip(results, tfx_opt.run(module, inputs).results, strict=True):
                    np.testing.assert_allclose(result, expected, rtol=1e-4, atol=1e-4, strict=True)

    def check_sharded_graph(self) -> None:
        module = tfx_opt.load(CASES / "sharded-graph.mlir")
        compile_for_xla(module, [Argument((4, 6)), Argument((6, 2), F32)])
        x, w = map(made_up, entry_function(module).type.inputs)
        for program in self.check_forms_agree(module):
            assert "devices=[1,2]" in str(program), "a sharding is gone"
            [(y, updated)] = self._tool["execute"](program, [[x, w]], 2)
            np.testing.assert_allclose(y, x @ w, atol=1e-4)
            np.testing.assert_allclose(updated, w - x.T @ x @ w, atol=1e-4)

    def check_constant(self, constant: DenseElementsAttr) -> None:
        type = constant.type
        body = f"%c = stablehlo.constant dense_resource<__elided__> : {type} return %c : {type}"
        module = tfx_opt.parse(f"func.func @main() -> {type} {{ {body} }}")
        next(module.walk("stablehlo.constant")).set_attr("value", constant)
        for path, program in zip(self._paths, self.read(module)):
            read = next(tfx_opt.parse(str(program)).walk("stablehlo.constant")).attributes["value"]
            assert read is constant, f"XLA reads other bits from {path.name}"


def made_up(type: Type) -> Array:
    dtype, shape = dtype_of(type), type.shape or ()
    return np.asarray(RANDOM.integers(0, 2, shape) if dtype.kind in "biu" else RANDOM.normal(size=shape), dtype)


def bit_patterns(element: Type) -> list[int]:
    """All those of a narrow type. Of a wide one: the ends of every binade, and random ones."""
    scalar = scalar_type(element)
    if scalar.width <= 16:
        patterns = list(range(1 << scalar.width))
    else:
        step = 1 << (23 if scalar.width == 32 else 52)
        patterns = [
            start + offset for start in range(0, 1 << scalar.width, step) for offset in (0, 1, step // 2, step - 1)
        ]
        patterns += RANDOM.integers(0, 1 << scalar.width, 20_000, np.uint64).tolist()
    # XLA's parser drops the payload of a NaN of 8 bits, and gives both parts of a complex number the same one.
    if isinstance(scalar, FloatType) and (scalar.width == 8 or scalar is not element):
        patterns = [bits for bits in patterns if not math.isnan(scalar.format.decode(bits))]
        patterns += [scalar.format.encode(math.nan)]
    return patterns * 8 if len(patterns) % 8 else patterns


def constants(element: Type) -> Iterator[DenseElementsAttr]:
    data = pack(bit_patterns(element), scalar_type(element))
    count = len(data) // element_bytes(element)
    for shape in ((count,), (2, count // 4, 1, 2), (2, 2), (), (2, 0, 3)):
        type = TensorType(shape, element)
        yield DenseElementsAttr(type, data[: (type.size or 0) * element_bytes(element)])


def checks(judge: Judge) -> Iterator[tuple[str, Callable[[], object]]]:
    for name, check in (("programs", judge.check_results), ("described", judge.check_forms_agree)):
        for chunk in (CASES / f"{name}.mlir").read_text(encoding="utf-8").split("// -----\n"):
            module = tfx_opt.parse(chunk)
            yield f"@{module.get_str('sym_name')}", partial(check, module)
    yield "the sharded graph", judge.check_sharded_graph
    for element in ELEMENTS.split():
        for constant in constants(tfx_opt.tensor_type([], element).element):
            yield str(constant.type), partial(judge.check_constant, constant)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tool", help="a script that defines `load(path)` and `execute(program, trials, partitions)`")
    passed = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for title, check in checks(Judge(parser.parse_args().tool, folder)):
            try:
                check()
                passed += 1
            except Exception as error:
                print(f"FAIL {title}: {str(error)[:3000]}")
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
