"""Write tfx_opt/index.tsv, which says which module registers each dialect, pass, rule, kernel and so on.
Also write grammar/formats.lark, the rules of the syntaxes that our dialects declare.

Run it after adding or moving one. With --check it only fails if a file is out of date.
"""

import inspect
import pkgutil
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import tfx_opt
from tfx_opt.support import registry

HEADER = "# Written by scripts/generate_index.py: a kind, a module, and the names that importing it registers.\n"
FORMATS_HEADER = (
    "// Written by scripts/generate_index.py: one rule for each distinct format given to `Dialect.syntax`.\n"
)
USUAL_DIALECTS = ("arith", "builtin", "cf", "func", "ml_program", "quant", "scf", "tensor", "tf_device")
"""Those that TensorFlow's graphs hold. The formats of the others are compiled on demand."""
FORMATS_PATH = Path(tfx_opt.__file__).parents[1] / "grammar" / "formats.lark"


def importing_module():
    """The module whose top level is running. A function's own module may only be that of its factory."""
    frame = inspect.currentframe()
    while frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals["__name__"]


def find_entries():
    """The module of each kind and name, seen by importing the whole package afresh with an empty index."""
    modules = {}
    add = registry.Registry.add

    def record(self, name, item):
        module = importing_module()
        if self.kind and (other := modules.setdefault((self.kind, name), module)) != module:
            sys.exit(f"both {other} and {module} register the {self.kind} '{name}': keep them in one module")
        add(self, name, item)

    registry.Registry.add = record
    registry._index_rows = dict
    registry.indexed.cache_clear()
    for name in [name for name in sys.modules if name.startswith("tfx_opt.") and name != registry.__name__]:
        del sys.modules[name]
    for module in pkgutil.walk_packages(tfx_opt.__path__, "tfx_opt."):
        import_module(module.name)
    return modules


def index_text():
    names = defaultdict(list)
    for (kind, name), module in find_entries().items():
        names[kind, module].append(name)
    return HEADER + "".join(
        f"{kind}\t{module}\t{' '.join(sorted(names[kind, module]))}\n" for kind, module in sorted(names)
    )


def formats_text():
    """Call it once the whole package has been imported."""
    declared, names = import_module("tfx_opt.text.hooks").DECLARED, defaultdict(list)
    for name in sorted(declared.names()):
        names[declared.get(name).extension.rules].append(name)
    usual, others = "", ""
    for rules, ops in names.items():
        text = f"\n// {' '.join(ops)}\n" + "\n".join(rules) + "\n"
        if any(op.partition(".")[0] in USUAL_DIALECTS for op in ops):
            usual += text
        else:
            others += text
    return f"{FORMATS_HEADER}{usual}\n{import_module('tfx_opt.text.tables').ON_DEMAND}{others}"


if __name__ == "__main__":
    for path, text in ((Path(registry.INDEX_PATH), index_text()), (FORMATS_PATH, formats_text())):
        if "--check" not in sys.argv:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path.name} is out of date: run {Path(__file__).name}")
