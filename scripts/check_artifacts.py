"""Compare our portable artifacts, and our reading of jaxlib's, with jaxlib, release by release of StableHLO.

    python scripts/check_artifacts.py [FOLDER ...] | --record

Needs jax and jaxlib==0.10.2. The inputs are those of our tests that hold StableHLO, or those in the folders. Each is
also read from jaxlib's plain bytecode. Exits with 1 if anything differs. `--record` rewrites the files from jaxlib that
the lit tests read.
"""

import io
import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests/unit")]

from check_bytecode import differs, reprinted  # noqa: E402
from jax.interpreters.mlir import make_ir_context  # noqa: E402
from jaxlib.mlir import ir  # noqa: E402
from jaxlib.mlir.dialects import stablehlo  # noqa: E402
from own_inputs import FOLDERS, in_full, valid_modules  # noqa: E402

import tfx_opt  # noqa: E402
from tfx_opt.dialects.hlo.bytecode.artifact import portable_artifact  # noqa: E402
from tfx_opt.formats.bytecode import module_from_bytes  # noqa: E402

RELEASES = [f"0.{minor}.0" for minor in range(9, 21)] + [f"1.{minor}.0" for minor in range(18)]
SAMPLING = 6
"""Besides the oldest and the newest, an input meets one release in this many."""


def as_we_print(module):
    return reprinted(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def attempt(work, *errors):
    """The result, or the error."""
    try:
        return work()
    except errors as error:
        return error


def read(data):
    return str(attempt(lambda: in_full(module_from_bytes(data, allow_unregistered=True)), tfx_opt.DiagnosticError))


def check_release(place, text, release, context):
    """Only jaxlib's functions on strings know `quant`, and they give plain bytecode."""

    def serialized():
        if "!quant." in text:
            return stablehlo.serialize_portable_artifact_str(text, release)
        has_sdy = "sdy" in text and RELEASES.index(release) >= RELEASES.index("1.11.0")
        return stablehlo.serialize_portable_artifact(ir.Module.parse(text, context), release, has_sdy)

    def deserialized(data):
        if "!quant." in text:
            return read(stablehlo.deserialize_portable_artifact_str(data))
        return as_we_print(stablehlo.deserialize_portable_artifact(context, data))

    theirs = attempt(serialized, ValueError)
    module = tfx_opt.parse(text, allow_unregistered_dialect=True)
    ours = attempt(lambda: portable_artifact(module, release), tfx_opt.DiagnosticError)
    if isinstance(theirs, Exception):
        if isinstance(ours, Exception):
            return "refused by both"
        print(f"{place}: only jaxlib refuses {release}")
        return "wrong"
    expected = attempt(lambda: deserialized(theirs), ValueError, tfx_opt.DiagnosticError)
    if isinstance(expected, Exception):
        return "not read back by jaxlib"
    faults = differs(f"{place}: reading {release}", expected, read(theirs))
    if isinstance(ours, Exception):
        print(f"{place}: {ours}")
        return "wrong" if faults else "read, but not written"
    faults += differs(f"{place}: writing {release}", expected, str(attempt(lambda: deserialized(ours), ValueError)))
    return "wrong" if faults else "right"


def record(context):
    folder = ROOT / "tests/lit/formats/bytecode/Inputs"
    chunks = (folder / "stablehlo.mlir").read_text().split("// -----")
    whole = ir.Module.parse("".join([chunk for chunk in chunks if "!quant." not in chunk]), context)
    (folder / "1.17.0.mlirbc").write_bytes(stablehlo.serialize_portable_artifact(whole, "1.17.0", True))
    with open(folder / "plain.mlirbc", "wb") as file:
        whole.operation.write_bytecode(file)
    oldest = "".join([chunk for chunk in chunks if re.search(r"@(products|calls|types)\(", chunk)])
    (folder / "0.9.0.mlirbc").write_bytes(stablehlo.serialize_portable_artifact_str(oldest, "0.9.0"))


def main():
    context = make_ir_context()
    context.allow_unregistered_dialects = True
    context.attach_diagnostic_handler(lambda _: True)
    if sys.argv[1:] == ["--record"]:
        return record(context)
    tally = Counter()
    for index, (place, module) in enumerate(valid_modules([Path(each) for each in sys.argv[1:]] or FOLDERS, "hlo.")):
        for check in [op for op in module.walk() if op.spec.dialect == "check"]:
            check.erase()
        text = in_full(module)
        if "!quant." not in text:
            parsed = attempt(lambda: ir.Module.parse(text, context), ir.MLIRError)  # noqa: B023
            if isinstance(parsed, Exception):
                tally["inputs that jaxlib cannot parse"] += 1
                continue
            parsed.operation.write_bytecode(plain := io.BytesIO())
            tally["wrong" if differs(f"{place}: plain", as_we_print(parsed), read(plain.getvalue())) else "right"] += 1
        if not re.search(r'"(?!stablehlo|func|builtin|sdy)\w+\.[\w.]+"\(', text):
            for release in dict.fromkeys([RELEASES[0], *RELEASES[index % SAMPLING :: SAMPLING], RELEASES[-1]]):
                tally[check_release(place, text, release, context)] += 1
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    return int(tally["wrong"] > 0 or not tally["right"])


if __name__ == "__main__":
    sys.exit(main())
