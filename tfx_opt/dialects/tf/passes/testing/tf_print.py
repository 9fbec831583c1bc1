from __future__ import annotations

import sys

from tfx_opt.dialects.builtin import Module
from tfx_opt.pipeline import module_pass
from tfx_opt.text.printer import print_op


@module_pass("tf-print")
def print_module(module: Module) -> None:
    """Print the module to standard error, to show it at this point of a pipeline."""
    print(print_op(module).rstrip("\n"), file=sys.stderr)
