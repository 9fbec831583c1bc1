"""Compiling and executing a TPU program, which here is calling the module that the compile op carries."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.execution.tiles import tile_of, whole_from
from tfx_opt.dialects.tf.ops.compile_metadata import read_metadata, shardings_in
from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILE, EXECUTE, EXECUTE_AND_UPDATE
from tfx_opt.interpreter.errors import CannotRunError, RunError, kernel_failure
from tfx_opt.interpreter.extension import HANDLERS, Values
from tfx_opt.interpreter.machine import Machine
from tfx_opt.interpreter.missing import MaybeValue, present
from tfx_opt.interpreter.operands import Environment
from tfx_opt.ir import DiagnosticError, Operation
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import Variable
from tfx_opt.text.embedded import embedded_symbols


class _Compiled(NamedTuple):
    name: str
    main: Func
    cores: int
    inputs: list[Sharding]
    outputs: list[Sharding]
    has_effects: bool


def _compile(op: Operation) -> _Compiled:
    try:
        main = embedded_symbols(op, "mlir_module", allow_unregistered=True).get("main")
        metadata = read_metadata(op)
        inputs, outputs = shardings_in(op, metadata.args), shardings_in(op, metadata.retvals)
    except DiagnosticError as error:
        raise CannotRunError(op, f"cannot be read: {error.diagnostics[0].message}") from None
    if not isinstance(main, Func) or main.is_declaration:
        raise RunError(op, "carries a module with no @main")
    ops = list((main.parent or main).walk())
    for inner in ops:
        inner.origin = op.origin  # Diagnostics should point into the user's file.
    name = sha256(repr((op.get_str("mlir_module"), inputs, outputs)).encode()).hexdigest()
    has_effects = any(may_have_side_effects(inner) for inner in ops if inner.spec.dialect == "tf")
    return _Compiled(name, main, len(op.results) - 1, inputs, outputs, has_effects)


def _cache(machine: Machine) -> dict[bytes, tuple[_Compiled, int]]:
    """For each key, its program and its core."""
    return machine.program.plan(machine.program.module, lambda _: {})


@HANDLERS(COMPILE)
def _give_keys(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    compiled = machine.program.plan(op, _compile)
    results: Values = [np.array(b"", object)]
    for core, result in enumerate(op.results[1:]):
        key = f"{compiled.name}:{core}".encode()
        _cache(machine)[key] = compiled, core
        results.append(np.full(result.type.shape if result.type.has_static_shape else (3,), key, object))
    return results


def _look_up(machine: Machine, op: Operation, key: MaybeValue) -> tuple[_Compiled, int]:
    strings = present(key)
    found = _cache(machine).get(strings.flat[0]) if isinstance(strings, np.ndarray) and strings.size else None
    if found is None:
        raise CannotRunError(op, "has the key of a program that was compiled elsewhere")
    return found


@HANDLERS(EXECUTE)
def _execute(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    compiled, core = _look_up(machine, op, operands[-1])
    machine.count_step(op)
    if compiled.cores == 1:
        return machine.call(op, compiled.main, operands[:-1])
    parts = _operands_by_core(machine, op, compiled, environment)
    try:
        arguments = []
        for sharding, argument in zip(compiled.inputs, compiled.main.arguments):
            tiles = {each: present(next(parts[each])) for each in parts if sharding.reaches(each)}
            arguments.append(whole_from(tiles, sharding, argument.type))
        results = zip(machine.call(op, compiled.main, arguments), compiled.outputs)
        return [tile_of(present(result), sharding, core) for result, sharding in results if sharding.reaches(core)]
    except StopIteration:
        raise RunError(op, "is part of a program that lacks an operand on one of its cores") from None
    except KernelError as error:
        raise kernel_failure(op, error) from None


def _operands_by_core(
    machine: Machine, op: Operation, compiled: _Compiled, environment: Environment
) -> dict[int, Iterator[MaybeValue]]:
    """Each core computes all of a partitioned program, so it needs the operands of the cores that run beside it."""
    parallel, parts = op.enclosing("tf_device.parallel_execute"), {}
    for other in parallel.walk(EXECUTE) if parallel else ():
        if all(value in environment for value in other.operands):
            *operands, key = [environment[value] for value in other.operands]
            program, core = _look_up(machine, other, key)
            if program is compiled:
                parts[core] = iter(operands)
    if len(parts) != compiled.cores:
        raise CannotRunError(op, "runs a part of a program whose other cores are not in a parallel_execute with it")
    if compiled.has_effects:
        raise CannotRunError(op, "runs a part of a program with effects, which would happen once for each core")
    return parts


@HANDLERS(EXECUTE_AND_UPDATE)
def _execute_and_update(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    compiled, _ = _look_up(machine, op, operands[-1])
    if compiled.cores != 1:
        raise CannotRunError(op, "updates variables on several cores")
    arguments, updated = operands[:-1], {}
    reads, updates = op.get_ints("device_var_reads_indices"), op.get_ints("device_var_updates_indices")
    for index, output in zip(reads or (), updates or ()):
        variable = present(operands[index]) if index < len(arguments) else None
        if not isinstance(variable, Variable):
            raise RunError(op, f"needs a variable as operand #{index}")
        try:
            arguments[index] = variable.read()
        except KernelError as error:
            raise kernel_failure(op, error) from None
        machine.note_access(variable, is_write=output >= 0)
        if output >= 0:
            updated[output] = variable
    machine.count_step(op)
    results = machine.call(op, compiled.main, arguments)
    for output, variable in updated.items():
        value = present(results[output]) if output < len(results) else None
        if not isinstance(value, np.ndarray):
            raise RunError(op, f"needs a tensor as output #{output} of its program")
        variable.value = value
    return [result for output, result in enumerate(results) if output not in updated]
