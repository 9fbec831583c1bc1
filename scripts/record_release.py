"""Record what a release promises, for tests/unit/test_released.py.

Run it with the release's code first on PYTHONPATH: record_release.py RELEASE_FOLDER OUT.json
"""

import ast
import inspect
import json
import re
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import click

import tfx_opt
from tfx_opt.pipeline.registry import find_pass, pass_names

# What the manual names outside its code blocks, by the module that held it.
IN_PROSE = {
    "analysis.aliases": "ResourceAliases UNKNOWN",
    "analysis.calls": "CallGraph",
    "analysis.effects": "*",
    "analysis.guards": "*",
    "analysis.side_effects": "SideEffects",
    "analysis.walks": "*",
    "kernels.arrays": "Array check_size",
    "kernels.dtypes": "Kind",
    "kernels.errors": "KernelError UnsupportedError",
    "kernels.evaluation": "BoundKernel",
    "kernels.registry": "kernel",
    "kernels.state": "RunState",
    "kernels.values": "TensorList Variable",
    "analysis.cache": "analysis_of",
    "protos": "decode",
    "rules.greedy": "apply_rules",
    "rewrite.rule_set": "RuleSet",
    "rules.shapes.dims": "ShapeError same_size",
    "rules.shapes.inference": "run_shape_function",
    "rules.shapes.query": "Query",
    "rules.shapes.registry": "shape_of",
}


def flags(name, command):
    """Each spelling of each flag, and whether it takes a value."""
    options = [each for each in command.params if isinstance(each, click.Option)]
    found = {name: {flag: not each.is_flag for each in options for flag in (*each.opts, *each.secondary_opts)}}
    for subname, subcommand in getattr(command, "commands", {}).items():
        found |= flags(f"{name} {subname}", subcommand)
    return found


def parameters(thing):
    """Those that may be given by position, and then those that are only keywords."""
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)):
        return None
    try:
        declared = inspect.signature(thing).parameters.values()
    except ValueError:
        return None
    ordered = [each.name for each in declared if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return " ".join([*ordered, "*", *[each.name for each in declared if each.kind == each.KEYWORD_ONLY]])


def public_names():
    for name in tfx_opt.__all__:
        yield f"tfx_opt:{name}"
        if inspect.isclass(thing := getattr(tfx_opt, name)):
            own = [kind for kind in thing.__mro__ if kind.__module__.startswith("tfx_opt")]
            members = [each for kind in own for each in vars(kind) if not each.startswith("_") or each == "__call__"]
            yield from (f"tfx_opt:{name}.{member}" for member in members)


def taught_names(root):
    for page in [root / "README.md", *sorted((root / "docs").glob("*.md"))]:
        for line in re.findall(r"^ *(from tfx_opt\S* import .*)", page.read_text(encoding="utf-8"), re.MULTILINE):
            (statement,) = ast.parse(line).body
            yield from (f"{statement.module}:{alias.name}" for alias in statement.names)
    for path, names in IN_PROSE.items():
        module = import_module(f"tfx_opt.{path}")
        own = [name for name, thing in vars(module).items() if getattr(thing, "__module__", None) == module.__name__]
        yield from (f"tfx_opt.{path}:{name}" for name in (own if names == "*" else names.split()) if name[0] != "_")


def record(root):
    commands = {}
    for name, entry in tomllib.loads((root / "pyproject.toml").read_text())["project"]["scripts"].items():
        commands |= flags(name, import_module(entry.partition(":")[0]).command)
    return {
        "commands": commands,
        "passes": {
            name: {key: repr(value) for key, value in find_pass(name).defaults.items()} for name in pass_names()
        },
        "names": {name: parameters(resolve_name(name)) for name in [*public_names(), *taught_names(root)]},
    }


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(record(Path(sys.argv[1])), indent=1, sort_keys=True) + "\n")
