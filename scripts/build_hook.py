"""Hatch's build hook: compiles the grammar, and puts its tables in the wheel."""

import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from types import ModuleType

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ShipTables(BuildHookInterface):
    folder = None

    def initialize(self, version, build_data):
        if version == "editable":  # Its grammar may change, so it uses the cache.
            return
        # The package's own __init__ would import dependencies that a build does not have.
        package = sys.modules["tfx_opt"] = ModuleType("tfx_opt")
        package.__path__ = [str(Path(self.root, "tfx_opt"))]
        tables = import_module("tfx_opt.text.tables")
        text = import_module("tfx_opt.text.grammar_compiler").compile_grammar(tables.grammar_text())
        self.folder = tempfile.mkdtemp()
        path = Path(self.folder, tables.SHIPPED_NAME)
        path.write_bytes(tables.stored(text))
        build_data["force_include"][str(path)] = f"tfx_opt/grammar/{tables.SHIPPED_NAME}"

    def finalize(self, version, build_data, artifact_path):
        if self.folder:
            shutil.rmtree(self.folder)
