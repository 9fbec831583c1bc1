# ruff: noqa: F821
# lit defines `config` before it runs this file.
import os
import sys
import sysconfig

import lit.formats

config.name = "tfx-opt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".pbtxt", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.test_source_root, "Output")
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
for name in ("HOME", "PYTHONPATH", "XDG_CACHE_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# PyPI's filecheck by default; FILECHECK=FileCheck runs the same tests under LLVM's.
config.substitutions.append((r"\bFileCheck\b", os.environ.get("FILECHECK", "filecheck")))
config.substitutions.append(("%python", sys.executable))
