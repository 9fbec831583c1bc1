from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.islands import require_exportable
from tfx_opt.pipeline import module_pass


@module_pass("tf-verify-for-export")
def verify_for_export(module: Module) -> None:
    """Check that each function is one graph whose islands each wrap one op, as a GraphDef needs."""
    for function in module.walk(Func):
        require_exportable(function)
