"""Calibration data: an array for each input of each signature, with the samples along an extra first axis."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.converter.summary import spell_type
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names, signatures
from tfx_opt.dialects.tf.transforms.ports import (
    DEFAULT_SIGNATURE,
    KERAS_COPY,
    has_keras_copy,
    inputs_of,
    signature_name,
)
from tfx_opt.formats.streams import display_name, read_bytes
from tfx_opt.interpreter.archives import Archive
from tfx_opt.interpreter.conversion import value_of
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Input
from tfx_opt.ir import DYNAMIC, Diagnostic, DiagnosticError, Operation, TensorType, Type
from tfx_opt.ir.diagnostics import emit, error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.numerics.arrays import Array, widen
from tfx_opt.numerics.dtypes import Kind, kind_of

_MOST_LISTED = 12
_LAYOUT = "N is the number of samples: numpy.savez('data.npz', **{name: numpy.stack(samples)}) writes such a file"


class Call(NamedTuple):
    signature: str
    sample: int
    """Its number among that signature's."""
    arguments: Sequence[Array]


class _Wanted(NamedTuple):
    signature: str
    names: tuple[str, ...]
    """That its array may have. The first is the one to recommend."""
    type: Type
    op: Operation

    def __str__(self) -> str:
        shape = self.type.shape
        sizes = ["..."] if shape is None else ["?" if size == DYNAMIC else str(size) for size in shape]
        return f"'{self.names[0]}' of shape [{', '.join(['N', *sizes])}] and type {spell_type(self.type.element)}"


def missing_data(module: Operation, mode: str) -> DiagnosticError:
    """The error for a mode that needs data, and has none."""
    message = f"--quantize {mode} needs --calibration, an .npz file of typical inputs: {_listed(_wanted_by(module))}"
    return module.plain_error(message).hint(_LAYOUT).hint("the other modes of --quantize need no data")


class Data:
    def __init__(self, source: str | Mapping[str, ArrayLike]) -> None:
        name = display_name(source) if isinstance(source, str) else "calibration"
        self._arrays = Archive(read_bytes(source), name) if isinstance(source, str) else source
        self._place = FileLoc(name, 0, 0)

    def calls(self, module: Operation) -> list[Call]:
        """Each sample, checked against its signature. The signatures take turns, as they may share state."""
        wanted = _wanted_by(module)
        names = self._match(wanted)
        columns: dict[str, dict[str, list[Array]]] = {signature_name(each): {} for each in signatures(module)}
        for each, name in zip(wanted, names):
            columns[each.signature][name] = self._samples(name, each)
        counts = {signature: self._count(own) for signature, own in columns.items()}
        return [
            Call(signature, index, [column[index] for column in columns[signature].values()])
            for index in range(max(counts.values(), default=0))
            for signature, count in counts.items()
            if index < count
        ]

    def _match(self, wanted: Sequence[_Wanted]) -> list[str]:
        found = [next((name for name in each.names if name in self._arrays), None) for each in wanted]
        spare = [name for name in self._arrays if name not in found]
        if missing := [each for each, name in zip(wanted, found) if name is None]:
            has = _listed([f"'{name}'" for name in self._arrays]) or "no array"
            error = self._error(f"the calibration data lacks {_listed(missing)}; it has {has}")
            for each in missing[:_MOST_LISTED]:
                if near := get_close_matches(each.names[0], list(map(str, spare)), n=1):
                    error.hint(f"is '{near[0]}' meant to be '{each.names[0]}'?")
            raise error.hint(_LAYOUT)
        if spare:
            unused = _listed([f"'{name}'" for name in spare])
            emit(Diagnostic("warning", self._place, f"no input of the model takes {unused} of the calibration data"))
        return [name for name in found if name is not None]

    def _count(self, columns: Mapping[str, list[Array]]) -> int:
        """A signature without inputs is called once."""
        counts = {name: len(samples) for name, samples in columns.items()}
        if len(set(counts.values())) > 1:
            each = _listed([f"'{name}' has {count}" for name, count in counts.items()])
            raise self._error(f"the inputs of one signature need as many samples each, but {each}")
        return max(counts.values(), default=1)

    def _samples(self, name: str, wanted: _Wanted) -> list[Array]:
        given = self._arrays[name]
        if not isinstance(given, list | tuple):  # In a list, the samples may differ in shape.
            given = np.asarray(given)
            if given.ndim == 0 or not shapes_are_compatible(given.shape[1:], wanted.type.shape):
                raise self._misshapen(name, given, wanted)
        if len(given) == 0:
            raise self._error(f"the array '{name}' has no samples; wanted {wanted}, with N of 1 or more")
        return [self._sample(f"sample {index} of '{name}'", sample, wanted) for index, sample in enumerate(given)]

    def _misshapen(self, name: str, array: Array, wanted: _Wanted) -> DiagnosticError:
        error = self._error(f"the array '{name}' has the shape {list(array.shape)}; wanted {wanted}")
        if array.ndim and shapes_are_compatible((1, *array.shape[1:]), wanted.type.shape):
            return error.hint("a sample has the input's batch axis too: save array[:, None]")
        if shapes_are_compatible(array.shape, wanted.type.shape):
            return error.hint("this looks like one sample: save array[None], or better, stack many")
        return error.hint(_LAYOUT)

    def _sample(self, label: str, given: ArrayLike, wanted: _Wanted) -> Array:
        try:
            sample = value_of(Input((wanted.names[0],), wanted.type, wanted.op), given)
        except InputError as error:
            raise self._error(f"{label} does not fit: {error.message}") from None
        if not isinstance(sample, np.ndarray) or not isinstance(wanted.type, TensorType):
            raise self._error(f"the input '{wanted.names[0]}' is no tensor, so it cannot be calibrated")
        if sample.size == 0 and 0 not in (wanted.type.shape or ()):
            raise self._error(f"{label} is empty, with the shape {list(sample.shape)}; wanted {wanted}")
        if kind_of(sample.dtype) in Kind.INEXACT and not (is_finite := np.isfinite(widen(sample))).all():
            raise self._error(f"{label} holds {sample[~is_finite][0]}; wanted finite numbers")
        return sample

    def _error(self, message: str) -> DiagnosticError:
        return error_at(self._place, message)


def _wanted_by(module: Operation) -> list[_Wanted]:
    """Among several signatures, an input's key may stand alone only if no other has it. Keras's copy is no other."""
    functions = signatures(module)
    copy = [KERAS_COPY] if has_keras_copy(functions) else None
    distinct = [function for function in functions if list(exported_names(function)) != copy]
    keys = [key for function in distinct for key in inputs_of(function)]
    wanted = []
    for function in functions:
        for key, argument in inputs_of(function).items():
            names = [f"{signature}/{key}" for signature in exported_names(function)]
            if function not in distinct:
                names.append(f"{DEFAULT_SIGNATURE}/{key}")
            if len(distinct) == 1:
                names.insert(0, key)
            elif keys.count(key) == 1:
                names.append(key)
            wanted.append(_Wanted(signature_name(function), tuple(names), argument.type, function))
    return wanted


def _listed(items: Sequence[object]) -> str:
    shown = list(map(str, items[:_MOST_LISTED]))
    if len(items) > _MOST_LISTED:
        shown.append(f"{len(items) - _MOST_LISTED} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if shown[1:] else "".join(shown)
