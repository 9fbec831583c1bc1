"""Finds the mistakes in a plugin's declarations, where they are made. Our own dialects never load this."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from tfx_opt.ir import spec as specs
from tfx_opt.ir.interfaces import Branch, ControlFlow, Forwards, Interface, RunsOnce
from tfx_opt.ir.spec import AttrSpec, OpSpec, Port, RegionSpec
from tfx_opt.support.registry import indexed
from tfx_opt.support.suggestions import suggestion

_LISTED = {"operands": Port, "results": Port, "regions": RegionSpec}


def check_dialect_name(name: object) -> None:
    if not isinstance(name, str) or not name.isidentifier():
        raise ValueError(f"the name of a dialect is one word, not {name!r}")
    if name in indexed("dialect"):
        raise ValueError(f"the dialect '{name}' comes with tfx-opt; its ops take a @kernel, a @fold or a @pattern")


def check_op_keywords(keywords: Mapping[str, Any]) -> None:
    known = inspect.signature(OpSpec).parameters
    for keyword, given in keywords.items():
        if keyword not in known:
            raise TypeError(f"an op has no keyword '{keyword}'{suggestion(keyword, known)}")
        if keyword in _LISTED and not isinstance(given, str) and not _all_are(given, _LISTED[keyword]):
            raise TypeError(f"{keyword} must be one string of names with spaces between them, not {given!r}")
        if keyword == "attributes" and not isinstance(given, Mapping) and not _all_are(given, AttrSpec):
            raise TypeError(f"attributes must be names and kinds, as in {{'axis': int}}, not {given!r}")
        if keyword in ("traits", "parents") and isinstance(given, str):
            raise TypeError(f"{keyword} must be a list, as in [{given!r}]")
        if keyword.startswith("verify") and given is not None and not callable(given):
            raise TypeError(f"{keyword} must be a function, not {given!r}")


def _all_are(items: Any, kind: type) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items)


def check_op(spec: OpSpec, constant: str | None) -> None:
    """`constant` is the name of its dialect's constant op."""
    names = [port.name for port in (*spec.operands, *spec.results)] + [region.name for region in spec.regions]
    for name in names:
        if not name.isidentifier():
            raise ValueError(f"in '{spec.name}', '{name}' is not a name; only spaces stand between names")
        if names.count(name) > 1:
            raise ValueError(f"'{spec.name}' has two operands, results or regions named '{name}'")
    for trait in sorted(spec.traits - specs.TRAITS):
        if not trait.startswith(f"{spec.dialect}."):
            raise ValueError(
                f"'{trait}' is no trait, and one of the dialect's own starts with '{spec.dialect}.'"
                f"{suggestion(trait, specs.TRAITS)}"
            )
    if spec.name == constant and specs.CONSTANT not in spec.traits:
        raise ValueError(f"'{spec.name}' is its dialect's constant, so it needs the trait '{specs.CONSTANT}'")
    if specs.CONSTANT in spec.traits and ("value" not in spec.attributes or len(spec.results) != 1):
        raise ValueError(f"'{spec.name}' is {specs.CONSTANT}, so it needs one result and the attribute 'value'")


def check_interface(spec: OpSpec, interface: object) -> None:
    if not isinstance(interface, Interface):
        raise TypeError(f"expected an interface, such as Forwards() with its brackets, but got {interface!r}")
    if not spec.registered:
        if spec.owner.closed:
            raise ValueError(f"define '{spec.name}' before its interfaces")
        return
    if fault := _interface_fault(spec, interface):
        raise ValueError(f"'{spec.name}' cannot implement {type(interface).__name__}: {fault}")


def _interface_fault(spec: OpSpec, interface: Interface) -> str | None:
    if isinstance(interface, RunsOnce) and len(spec.regions) != 1:
        return "it must have one region"
    if isinstance(interface, Branch) and not spec.operands:
        return "it has no operand to choose by"
    if isinstance(interface, Forwards) and interface._operand is not None:
        is_there = interface._operand < len(spec.operands) or any(port.variadic for port in spec.operands)
        return None if is_there else f"it has no operand {interface._operand}"
    if not isinstance(interface, ControlFlow):
        return None
    parts = interface._parts
    if parts is None:
        return None if spec.regions else "it has no regions"
    if len({type(part) for part in parts}) > 1:
        return "its code must be all in regions, or all in functions"
    regions = [region.name for region in spec.regions]
    for part in parts:
        if part in regions:
            return f"give the region '{part}' by its index, {regions.index(str(part))}"
        if isinstance(part, str) and part not in spec.attributes:
            return f"it declares no attribute '{part}'{suggestion(part, spec.attributes)}"
        if isinstance(part, int) and part >= len(regions) and not any(region.variadic for region in spec.regions):
            return f"it has no region {part}"
    return None


def check_takes(function: Callable[..., object], count: int, demand: str) -> None:
    """Raise `demand` unless the function can be called with so many positional arguments."""
    parameters = inspect.signature(function).parameters.values()
    positional = [each for each in parameters if each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD)]
    try:
        inspect.Signature(positional).bind(*range(count))
    except TypeError:
        raise TypeError(demand) from None
