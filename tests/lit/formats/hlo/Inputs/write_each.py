"""Print each chunk of a file as HLO, or the error that it gets."""

import sys
from pathlib import Path

import tfx_opt

for chunk in Path(sys.argv[1]).read_text(encoding="utf-8").split("// -----\n"):
    written = Path(sys.argv[2], "chunk.hlo")
    try:
        module = tfx_opt.parse(chunk)
        tfx_opt.save(module, written)
        tfx_opt.save(module, written.with_suffix(".hlo.pb"))
        print(written.read_text(encoding="ascii"))
    except tfx_opt.DiagnosticError as error:
        print(error)
