"""The public functions that run a module."""

from __future__ import annotations

from collections.abc import Mapping
from types import NoneType

from tfx_opt.api.checked import checked
from tfx_opt.interpreter import check, running
from tfx_opt.ir import Operation

run = checked(running.run, module=Operation, entry=(str, NoneType))
check_pipeline = checked(check.check_pipeline, module=Operation, pipeline=str, inputs=Mapping)
