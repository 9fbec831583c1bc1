"""The names in `tfx_opt.__all__`, with their signatures and docstrings."""

from __future__ import annotations

import ast
import dis
import enum
import functools
import inspect
import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from types import MappingProxyType
from typing import Any, get_origin

import numpy

import tfx_opt
from reference_pages.markdown import code_list, table
from tfx_opt.moved import MOVED

INTRODUCTION = """\
# The Python API

These are the names in `tfx_opt.__all__`. They keep working in later releases; any other module may change.
[Using tfx-opt from Python](../guide/python.md) and [Writing a pass](../extend/pass.md) show them at work.
"""

INTERNAL = {
    "Attribute": "alias_stem spell_in_array",
    "AttributeAccess": "form",
    "Attrs": "keys",
    "Conversion": "add legal_dialects legality rules_for",
    "Diagnostic": "is_advice",
    "Dialect": "has_structures make_spec qualified registered",
    "Expression": "conditions parts walk",
    "Interface": "bound_to",
    "Module": "metadata spelled_attributes",
    "OpaqueType": "spell",
    "Registry": "get is_loaded kind names of put",
    "Spelled": "alias_stem",
    "SymbolRefAttr": "spell",
    "UnitAttr": "spell",
    "Type": "alias_stem",
}
"""By class, the members that only the package itself uses."""


class Source(str):
    """Text that a signature shows as it is, without quotes."""

    __repr__ = str.__str__


def is_ours(thing: object) -> bool:
    return getattr(thing, "__module__", "").startswith("tfx_opt")


def annotation_text(annotation: Any) -> Any:
    if annotation is inspect.Parameter.empty:
        return annotation
    annotation = getattr(annotation, "__forward_arg__", annotation)
    return Source(annotation if isinstance(annotation, str) else inspect.formatannotation(annotation))


def default_text(default: Any) -> Any:
    """A default whose `repr` holds an address would change from run to run."""
    if isinstance(default, enum.Enum):
        return Source(f"{type(default).__name__}.{default.name}")
    if isinstance(default, MappingProxyType):
        return dict(default)
    return Source("...") if re.search(r" at 0x", repr(default)) else default


def signature(function: Any) -> str:
    found = inspect.signature(function)
    parameters = [
        each.replace(annotation=annotation_text(each.annotation), default=default_text(each.default))
        for each in found.parameters.values()
        if each.name not in ("self", "cls")
    ]
    return str(inspect.Signature(parameters, return_annotation=annotation_text(found.return_annotation)))


def constructor(kind: type, owners: list[type]) -> str:
    if issubclass(kind, tuple):
        return signature(kind)
    for owner in owners:
        for name in ("__init__", "__new__"):
            if name in vars(owner) and not issubclass(kind, enum.Enum):
                return signature(getattr(owner, name)).partition(" -> ")[0]
    return ""


def own_classes(kind: type, public: list[Any]) -> list[type]:
    """The class, and those of its bases that have no section of their own."""
    documented = {base for each in kind.__mro__[1:] if each in public for base in each.__mro__}
    return [each for each in kind.__mro__ if is_ours(each) and each not in documented]


def is_internal(owner: type, name: str) -> bool:
    is_private = name.startswith("_") and name != "__call__"
    return is_private or name in INTERNAL.get(owner.__name__, "").split()


def members(owner: type) -> Iterator[tuple[str, str, str]]:
    """The name, the spelling and the docstring of each public method and property."""
    for name, member in vars(owner).items():
        if is_internal(owner, name):
            continue
        if isinstance(member, property | functools.cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            result = getattr(getter, "__annotations__", {}).get("return")
            yield name, f"{name}: {annotation_text(result)}" if result else name, getter.__doc__ or ""
        elif isinstance(member, classmethod | staticmethod):
            yield name, f"{owner.__name__}.{name}{signature(member.__func__)}", member.__doc__ or ""
        elif inspect.isfunction(member):
            yield name, name + signature(member), member.__doc__ or ""


def fields(owner: type) -> list[str]:
    if issubclass(owner, enum.Enum):
        return list(owner.__members__)
    names = [*getattr(owner, "_fields", ()), *vars(owner).get("__slots__", ()), *inspect.get_annotations(owner)]
    if inspect.isfunction(initializer := vars(owner).get("__init__")):
        stores = [step for step in dis.get_instructions(initializer) if step.opname == "STORE_ATTR"]
        names += [step.argval for step in stores]
    return [name for name in names if not is_internal(owner, name)]


def class_section(name: str, kind: type, public: list[Any]) -> list[str]:
    owners = own_classes(kind, public)
    lines = ["```python", f"class {name}{constructor(kind, owners)}", "```", ""]
    if kind.__doc__ and not kind.__doc__.startswith(f"{name}("):
        lines += [inspect.cleandoc(kind.__doc__), ""]
    if base := next((each for each in kind.__mro__[1:] if each in public), None):
        lines += [f"It has all that [`{base.__name__}`](#{base.__name__.lower()}) has.", ""]
    if names := dict.fromkeys(field for owner in owners for field in fields(owner)):
        lines += [f"Fields: {code_list(names)}.", ""]
    rows: dict[str, tuple[str, str]] = {}
    for owner in owners:
        for member, spelling, description in members(owner):
            rows.setdefault(member, (f"`{spelling}`", description))
    return lines + (table(["Member", "Meaning"], rows.values()) if rows else [])


def object_section(name: str, thing: Any) -> list[str]:
    """A function, or an object such as a decorator that is also a table."""
    if inspect.isroutine(thing):
        return ["```python", f"def {name}{signature(thing)}", "```", "", inspect.getdoc(thing) or "", ""]
    if get_origin(thing) is numpy.ndarray:  # Its parameters are spelled differently by each release of numpy.
        spelling = f"{name} = numpy.ndarray"
    elif get_origin(thing) or isinstance(thing, str | int):
        spelling = f"{name} = {thing!r}"
    elif callable(thing):
        spelling = name + signature(thing)
    else:
        spelling = f"{name}: {type(thing).__name__}"
    return ["```python", spelling, "```", "", variable_docstring(name, thing), ""]


def variable_docstring(name: str, thing: object) -> str:
    """The string that follows the assignment, in the module that makes the object; or else its class's."""
    for module_name, module in sorted(sys.modules.items()):
        if module_name.startswith("tfx_opt.") and vars(module).get(name) is thing and hasattr(module, "__file__"):
            for statement, following in pairwise(ast.parse(inspect.getsource(module)).body):
                assigns = isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name
                if assigns and isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant):
                    return inspect.cleandoc(str(following.value.value))
    return inspect.cleandoc(thing.__doc__ or "") if is_ours(type(thing)) or inspect.ismodule(thing) else ""


def page() -> list[str]:
    things = {name: getattr(tfx_opt, name) for name in sorted(tfx_opt.__all__, key=str.lower)}
    classes = {name: thing for name, thing in things.items() if inspect.isclass(thing)}
    others = {name: thing for name, thing in things.items() if name not in classes}
    lines = [INTRODUCTION, "## Functions and objects", ""]
    for name, thing in others.items():
        lines += [f"### {name}", "", *object_section(name, thing)]
    lines += ["## Classes", ""]
    for name, kind in classes.items():
        lines += [f"### {name}", "", *class_section(name, kind, list(classes.values()))]
    lines += ["## Old import paths", ""]
    lines += ["The manual of release 0.1.0 taught these internal modules. They have moved, and still import:", ""]
    return [*lines, code_list(f"tfx_opt.{old}" for old in sorted(MOVED)) + "."]
