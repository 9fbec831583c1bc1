"""Makes a function of the core a public one: its arguments are checked, and it runs with the collector paused."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

from tfx_opt.api import MODULE_ADVICE
from tfx_opt.ir.memory import collector_paused
from tfx_opt.support.arguments import require

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def checked(function: Callable[Parameters, Result], **kinds: type | tuple[type, ...]) -> Callable[Parameters, Result]:
    """`kinds` are the classes that some of the function's arguments must have."""
    parameters = signature(function)

    @wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        for name, value in parameters.bind(*arguments, **keywords).arguments.items():
            if name in kinds:
                require(name, value, kinds[name], MODULE_ADVICE if name == "module" else "")
        with collector_paused():
            return function(*arguments, **keywords)

    return call
