"""Check that mlir-opt and tfx-opt each read the bytecode that the other writes, for all our test inputs.

    python scripts/check_bytecode.py [FOLDER ...]

mlir-opt must be on the PATH. The inputs go to it as one module, in generic form. Exits with 1 if anything differs.
"""

import difflib
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/unit"))

from own_inputs import FOLDERS, in_full, valid_modules

import tfx_opt
from tfx_opt.formats.bytecode import module_from_bytes
from tfx_opt.formats.bytecode.layout import Version
from tfx_opt.formats.bytecode.writer import write_module
from tfx_opt.ir import DictAttr

AS_TEXT = ("--mlir-print-op-generic", "--mlir-print-debuginfo")
SAMPLING = 6
"""Each version but the latest gets one input in this many, so that each input meets one of them."""


def mlir_opt(data, *flags, check=True):
    """Its verifier is off, since it takes no `tf` type for a tensor's element."""
    command = ["mlir-opt", "--allow-unregistered-dialect", "--verify-each=false", *flags]
    command.append("--mlir-very-unsafe-disable-verifier-on-parsing")
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if check and done.returncode:
        sys.exit(f"mlir-opt failed: {done.stderr.decode(errors='replace')[:2000]}")
    return done.stdout


def readable_as_text(inputs):
    """Those whose text mlir-opt takes. No bytecode could do better with the others."""
    texts = mlir_opt("\n// -----\n".join(map(in_full, inputs.values())).encode(), "--split-input-file", check=False)
    kept = []
    for (place, module), text in zip(inputs.items(), texts.split(b"// -----\n"), strict=True):
        if text.strip():
            kept.append(module)
        else:
            print(f"mlir-opt refuses the text of {place}")
    return kept


def joined(modules):
    whole = tfx_opt.Module.empty()
    for module in modules:
        wrapper = tfx_opt.Module.empty()  # Two may have one name.
        wrapper.body.append(module.clone())
        whole.body.append(wrapper)
        for section, owners in module.metadata.items():
            for owner, entries in owners.items():
                whole.metadata.setdefault(section, {}).setdefault(owner, {}).update(entries)
    return whole


def differs(what, expected, found):
    if expected != found:
        lines = difflib.unified_diff(expected.splitlines(), found.splitlines(), lineterm="", n=0)
        print(what, *[line[:400] for _, line in zip(range(30), lines)], sep="\n")
    return expected != found


def check(module, version):
    """How many of the two directions go wrong."""
    text = in_full(module).encode()
    expected = tfx_opt.parse(mlir_opt(text, *AS_TEXT), allow_unregistered_dialect=True)
    ours = mlir_opt(b"".join(write_module(module, version)), *AS_TEXT)
    seen = tfx_opt.parse(ours, allow_unregistered_dialect=True)
    faults = differs(f"mlir-opt on our version {version}", merged(expected), merged(seen))
    # Before version 5, mlir-opt drops what text has as the properties of an op that it does not know.
    has_rows = version >= Version.PROPERTIES
    theirs = mlir_opt(text if has_rows else ours, "--emit-bytecode", f"--emit-bytecode-version={version}")
    seen, show = module_from_bytes(theirs, allow_unregistered=True), in_full if has_rows else merged
    return faults + differs(f"tfx-opt on version {version} of mlir-opt", show(expected), show(seen))


def merged(module):
    """Its text, with the properties of the ops that we do not know among their attributes."""
    module = module.clone()
    for op in module.walk():
        if isinstance(op.properties, DictAttr):
            for name, value in op.properties.entries:
                op.set_attr(name, value)
            op.properties = None
    return in_full(module)


def reprinted(text):
    return in_full(tfx_opt.parse(text, allow_unregistered_dialect=True))


def main():
    sys.setrecursionlimit(20_000)
    inputs = dict(valid_modules([Path(folder) for folder in sys.argv[1:]] or FOLDERS))
    modules = readable_as_text(inputs)
    faults = check(joined(modules), Version.LATEST)
    for version in range(Version.LATEST):
        faults += check(joined(modules[version::SAMPLING]), version)
    print(f"{len(modules)} of {len(inputs)} inputs, in both directions: {faults} differences")
    return int(faults > 0 or not modules)


if __name__ == "__main__":
    sys.exit(main())
