"""Keeps importable the internal modules that the manual of release 0.1.0 taught, and that have moved since."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "analysis.aliases": "dialects.tf.analysis.aliases",
    "analysis.guards": "dialects.tf.analysis.conditional_nodes",
    "analysis.side_effects": "dialects.tf.analysis.side_effects",
    "analysis.walks": "support.walks",
    "graphdef": "formats.graphdef",
    "graphdef.boundary": "formats.graphdef.boundary",
    "graphdef.exporter": "formats.graphdef.exporter",
    "graphdef.importer": "formats.graphdef.importer",
    "kernels.arrays": "numerics.arrays",
    "kernels.constants": "numerics.constants",
    "kernels.dtypes": "numerics.dtypes",
    "kernels.errors": "numerics.errors",
    "protos": "dialects.tf.protos",
    "rules": "rewrite",
    "rules.greedy": "rewrite.greedy",
    "rules.registry": "rewrite.registry",
    "rules.shapes": "dialects.tf.shapes",
    "rules.shapes.dims": "shapes.dims",
    "rules.shapes.inference": "dialects.tf.shapes.inference",
    "rules.shapes.query": "dialects.tf.shapes.query",
    "rules.shapes.registry": "dialects.tf.shapes.registry",
}
_PREFIX = "tfx_opt."


class _Finder:
    """Makes, for an old name, a module that looks up each attribute in the new one."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in MOVED:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = import_module(_PREFIX + MOVED[module.__name__.removeprefix(_PREFIX)])
        public = getattr(moved, "__all__", [name for name in vars(moved) if not name.startswith("_")])
        vars(module).update(__getattr__=lambda name: getattr(moved, name), __all__=public)


def install() -> None:
    sys.meta_path.append(_Finder())
