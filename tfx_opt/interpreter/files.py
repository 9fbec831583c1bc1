"""Which files a run may open. A model is data from anywhere, so that it names a file is no reason to read it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from tfx_opt.dialects.builtin import Module
from tfx_opt.interpreter.conversion import Given, value_of
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Input
from tfx_opt.ir import Operation


def folder_of(module: Operation) -> str | None:
    """The folder of the file that the module was read from, if it was read from one."""
    if isinstance(module, Module) and module.path is not None:
        return model_folder(module.path)
    origin = module.origin or next((op.origin for op in module.body.ops if op.origin), None)
    return model_folder(origin.resolved().file) if origin else None


def model_folder(path: str) -> str | None:
    """The model itself if it is a folder, or else the one that it is in. A pipe is in none."""
    if os.path.isdir(path):
        return path
    return (os.path.dirname(path) or os.curdir) if path != "-" and os.path.isfile(path) else None


class ReadableFiles:
    """Those in the model's folder, the assets that its importer accepted, and those that the user names in inputs."""

    def __init__(self, folder: str | None, inputs: Sequence[Input], given: Mapping[str, Given]) -> None:
        self._folder = folder
        self._inputs = inputs
        self._given = given

    def __call__(self, path: str) -> bool:
        if os.fsencode(path) in self._named:
            return True
        if self._folder is None or "\0" in path:
            return False
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self._folder))

    @cached_property
    def _named(self) -> set[bytes]:
        named = {input.stored for input in self._inputs if input.is_trusted and isinstance(input.stored, bytes)}
        for input in self._inputs:
            if (name := input.name_in(self._given)) is not None:
                with suppress(InputError):  # The array may be meant for another function.
                    value = value_of(input, self._given[name])
                    if isinstance(value, np.ndarray) and value.dtype.hasobject:
                        named.update(value.flat)
        return named
