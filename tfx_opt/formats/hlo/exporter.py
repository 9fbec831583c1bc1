"""Describes a module of `stablehlo` or `mhlo` ops as an HLO program, whose entry is `@main`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import tfx_opt.formats.hlo.instructions  # noqa: F401 (registers the rules)
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.formats.hlo import boundary, fields, shardings
from tfx_opt.formats.hlo.builder import Builder, Parts, blaming, identifier
from tfx_opt.formats.hlo.program import Computation, Field, Instruction, Program
from tfx_opt.formats.hlo.shapes import Shape, shape_of, tuple_of
from tfx_opt.ir import UNIT, Attribute, IntegerAttr
from tfx_opt.ir.symbols import references_of
from tfx_opt.support.walks import strongly_connected_components


def export_program(module: Module, *, tuple_arguments: bool = False, tuple_result: bool = False) -> Program:
    main, parts = entry_function(module), Parts()
    _require_static_arguments(main)
    if mesh := next(module.walk("sdy.mesh"), None):
        mesh.advise("Shardy's shardings are left out of HLO; only those in mhlo.sharding are written")
    for function in _callees_first(module, main)[:-1]:
        parts.functions[function.symbol] = _export_function(parts, function)
    _export_function(parts, main, tuple_arguments, tuple_result)
    is_tuple_result = tuple_result or len(main.type.results) != 1
    arguments, results = boundary.laid_out_arguments(module, main), boundary.laid_out_results(module, main)
    return Program(
        identifier(module.get_str("sym_name") or "main"),
        parts.computations,
        [tuple_of(arguments)] if tuple_arguments else arguments,
        tuple_of(results) if is_tuple_result else results[0],
        boundary.module_fields(module, main, tuple_arguments, is_tuple_result),
    )


def entry_function(module: Module) -> Func:
    """`@main`, or else the only public function."""
    functions = functions_in(module)
    candidates = [each for each in functions if each.symbol == "main"] or [each for each in functions if each.is_public]
    if len(candidates) != 1:
        error = module.plain_error(f"HLO has one entry, but there is no @main and {len(candidates)} public functions")
        raise error.hint("name one of the functions @main")
    return candidates[0]


def _require_static_arguments(main: Func) -> None:
    """An open size inside the program mostly comes from an input, so that is the place to report it."""
    for type, title in zip(main.type.inputs, boundary.argument_titles(main)):
        with blaming(main, title):
            shape_of(type)


def _callees_first(module: Module, main: Func) -> list[Func]:
    by_name = {function.symbol: function for function in functions_in(module)}

    def callees(function: Func) -> list[Func]:
        names = [reference.name for op in function.regions[0].walk() for reference in references_of(op)]
        return [by_name[name] for name in dict.fromkeys(names) if name in by_name]

    ordered = []
    for function, *others in strongly_connected_components([main], callees):
        if others or function in callees(function):
            raise function.plain_error(f"@{function.symbol} is recursive, which HLO cannot be")
        if len(function.regions[0].blocks) != 1:
            problem = "has no body" if function.is_declaration else "has several blocks"
            raise function.plain_error(f"@{function.symbol} {problem}, so it cannot be a computation of HLO")
        ordered.append(function)
    return ordered


def _export_function(
    parts: Parts, function: Func, tuple_arguments: bool = False, tuple_result: bool = False
) -> Computation:
    builder = Builder(parts)
    builder.bind(function.arguments, _add_parameters(builder, function, tuple_arguments))
    results = builder.add_block(function.body)
    wanted = []
    for index, (result, attributes) in enumerate(zip(results, function.result_attrs())):
        with blaming(function, f"result {index} of @{function.symbol}"):
            wanted.append(shardings.fitted(shardings.sharding_in(attributes), result.shape))
    if tuple_result or len(results) != 1:
        root = builder.tuple(results)
        root.sharding = shardings.joined(wanted, root.shape.members)
    elif wanted[0] is not None and wanted[0] != results[0].sharding:
        # What computes the result may have a sharding of its own.
        root = builder.add("copy" if results[0].shape.is_tuple else "reshape", results[0].shape, results)
        root.sharding = wanted[0]
    else:
        root = results[0]
    return builder.finish(function.symbol, root)


def _add_parameters(builder: Builder, function: Func, as_tuple: bool) -> list[Instruction]:
    """An instruction for each argument."""
    shapes, wanted, attributes = [], [], function.argument_attrs()
    for type, own, title in zip(function.type.inputs, attributes, boundary.argument_titles(function)):
        with blaming(function, title):
            shapes.append(shape_of(type))
            wanted.append(shardings.fitted(shardings.sharding_in(own), shapes[-1]))
    if as_tuple:
        whole = builder.parameter(tuple_of(shapes), "arg_tuple", _replication(shapes, attributes))
        whole.sharding = shardings.joined(wanted, shapes)
        return builder.members(whole)
    parameters = []
    for shape, own, name, sharding in zip(shapes, attributes, boundary.argument_names(function), wanted):
        parameters.append(builder.parameter(shape, "", _replication([shape], [own]), fields.metadata("", name)))
        parameters[-1].sharding = sharding
    return parameters


def _replication(shapes: Sequence[Shape], attributes: Sequence[Mapping[str, Attribute]]) -> Field:
    """For each leaf, whether every replica is given the same."""
    marks = [own.get("mhlo.is_same_data_across_replicas") for own in attributes]
    are_same = [mark is UNIT or (isinstance(mark, IntegerAttr) and bool(mark.value)) for mark in marks]
    leaves = [is_same for is_same, shape in zip(are_same, shapes) for _ in shape.leaves()]
    if not any(leaves):
        return fields.NOTHING
    text = f"parameter_replication={fields.braced(leaves).lower()}"
    return Field(text, {"parameter_replication": {"replicated_at_leaf_buffers": leaves}})
