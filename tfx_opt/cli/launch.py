"""The commands' entry points. Importing a command makes no garbage, so the collector is off before it starts."""

import gc
from functools import partial
from importlib import import_module


def _launch(command: str) -> None:
    gc.disable()
    import_module(f"tfx_opt.cli.{command}").main()


opt = partial(_launch, "opt")
convert = partial(_launch, "convert")
run = partial(_launch, "run")
translate = partial(_launch, "translate")
inspect = partial(_launch, "inspect")
reduce = partial(_launch, "reduce")
checks = partial(_launch, "checks")
