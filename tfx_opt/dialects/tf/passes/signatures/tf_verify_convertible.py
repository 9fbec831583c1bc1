from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.analysis.obstacles import (
    empty_variables,
    obstacles_to_freezing,
    refusal,
    unportable_ops,
    used_assets,
)
from tfx_opt.pipeline import module_pass


@module_pass("tf-verify-convertible")
def verify_convertible(
    module: Module, *, state: bool = True, assets: bool = True, custom_ops: tuple[str, ...] = ()
) -> None:
    """Fail with one error that lists every op of a signature that a target cannot hold, with its node and a remedy.

    No target holds a `PyFunc`, a variable that nothing sets, or an op that has no definition and is not among
    `custom-ops`. One without `state` holds no variable, and no table that an initializer fills. One without `assets`
    holds no other file.
    """
    found = list(unportable_ops(module, state, custom_ops))
    found += empty_variables(module) if state else obstacles_to_freezing(module)
    if state and not assets:
        found += used_assets(module, functions_in(module))
    if found:
        raise refusal(module, found)
