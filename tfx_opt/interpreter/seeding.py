"""Making up inputs. An input's values depend only on its name, its type and the recipe."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from tfx_opt.interpreter.conversion import Tensors
from tfx_opt.interpreter.errors import InputError, RunError, UnfedError
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.ir import DYNAMIC, Type
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.storage import ListOf, array_type, holds_nothing, quantization_of
from tfx_opt.ir.types import TupleType
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import Nothing
from tfx_opt.numerics.arrays import Array, check_size
from tfx_opt.numerics.dtypes import Kind, dtype_of, kind_of
from tfx_opt.numerics.quantization import dequantize, limits_of


class Recipe(NamedTuple):
    seed: int = 0
    size: int = 2
    """Of every unknown dimension. They are all the same, so that they agree with one another."""
    integers: range = range(2)
    sign: Literal["mixed", "mirrored", "positive"] = "mixed"
    """With one seed, "mirrored" has the opposite floats and booleans to "mixed", and so takes the other branches."""
    rank: int | None = None
    """For the inputs of unknown rank, which are otherwise refused."""
    words: Sequence[bytes] = ()
    """The strings to choose from, in place of numerals."""


def make_up_inputs(inputs: Inputs, recipe: Recipe, given: Mapping[str, Tensors] = {}) -> dict[str, Tensors]:
    """Add to `given` a value for each argument, placeholder and variable whose type says enough.

    Optional feeds keep their defaults, and a model that has initializers sets its own variables.
    """
    made = {input.name: given[name] for input in inputs if (name := input.name_in(given)) is not None}
    variables = [] if inputs.initializers or inputs.merged_initializers else inputs.variables.values()
    for input in [*inputs.arguments, *inputs.placeholders.values(), *variables]:
        if input.name not in made and input.stored is None and not input.is_optional and not input.is_token:
            with suppress(InputError):  # The run will say so, if it gets as far as needing this one.
                made[input.name] = make_up(input, recipe)
    return made


def explained(error: RunError, inputs: Inputs, recipe: Recipe) -> RunError:
    """For a run on made-up inputs that lacked one, why it could not be made up. Any other error as it is."""
    try:
        for input in inputs:
            if isinstance(error, UnfedError) and input.name == error.name:
                make_up(input, recipe)
    except InputError as refusal:
        return refusal
    return error


def make_up(input: Input, recipe: Recipe) -> Tensors:
    return _make_up(input, input.name, input.type, recipe)


def _make_up(input: Input, name: str, type: Type | None, recipe: Recipe) -> Tensors:
    storage, leading = type and type.element.stored_as, []
    if isinstance(storage, TupleType):
        members = enumerate(storage.members)
        return tuple([_make_up(input, f"{name}/{index}", member, recipe) for index, member in members])
    if isinstance(storage, ListOf):  # It is given as its items, stacked.
        type, leading = storage.item, [recipe.size]
    if type is None:
        raise _refusal(input, "its type does not say what it holds")
    if holds_nothing(type):
        return Nothing(type)
    shape = stored.shape if (stored := array_type(type)) else ()
    if shape is None and recipe.rank is None:
        raise _refusal(input, f"the rank of '{type}' is unknown")
    sizes = [DYNAMIC] * (recipe.rank or 0) if shape is None else shape
    try:
        shape = (*leading, *[recipe.size if size == DYNAMIC else size for size in sizes])
        return _random(input, name, type, shape, recipe)
    except KernelError as error:
        raise _refusal(input, f"the interpreter {error}") from None


def _refusal(input: Input, reason: str) -> InputError:
    error = InputError(input.op, f"cannot make up the input '{input.label}': {reason}")
    return error.hint(f"give it with --inputs, as the array '{input.label}' of an .npz file")


def _random(input: Input, name: str, type: Type, shape: tuple[int, ...], recipe: Recipe) -> Array:
    check_size(shape)
    dtype = dtype_of(type)
    kind = kind_of(dtype)
    generator = np.random.default_rng([recipe.seed, zlib.crc32(to_bytes(name))])
    if meaning := quantization_of(type):  # As real numbers, which still fit if a pass changes the type.
        lowest, highest = limits_of(meaning)
        stored = np.asarray(generator.integers(lowest, highest, shape, endpoint=True))
        real = dequantize(lowest + highest - stored if recipe.sign == "mirrored" else stored, meaning)
        return np.asarray(np.abs(real)) if recipe.sign == "positive" else real
    if kind is Kind.BOOL:
        return np.asarray((generator.random(shape) < 0.5) ^ (recipe.sign == "mirrored"))
    if kind is Kind.STRING and recipe.words:
        return np.asarray(generator.choice(np.array(recipe.words, object), shape), object)
    if kind in (Kind.INTEGER, Kind.STRING):
        numbers = np.asarray(generator.integers(recipe.integers.start, recipe.integers.stop, shape))
        return (numbers.astype(bytes) if kind is Kind.STRING else numbers).astype(dtype)
    values = generator.standard_normal(shape, np.float32 if dtype.itemsize <= 4 else np.float64)
    if kind is Kind.COMPLEX:
        values = values + 1j * generator.standard_normal(shape)
    # Scaled as weights are, so that a deep network neither overflows nor fades. Vectors may be variances.
    fan_in = max(math.prod(shape[:-1]), 1) if input.is_variable else 1
    if recipe.sign == "positive" or (input.is_variable and len(shape) < 2):
        return np.asarray((np.abs(values) + 0.1) / fan_in).astype(dtype)
    return np.asarray((-values if recipe.sign == "mirrored" else values) / math.sqrt(fan_in)).astype(dtype)
