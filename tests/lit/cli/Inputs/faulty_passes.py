from tfx_opt.ir.hazards import is_safe
from tfx_opt.pipeline import function_pass


@function_pass("test-crash")
def crash(function):
    """Divide by zero."""
    return 1 / len(function.results)


@function_pass("test-drop-return")
def drop_return(function):
    """Leave the function without a terminator."""
    function.body.terminator.erase()


@function_pass("test-report")
def report(function, *, words: tuple[str, ...] = (), times: int = 1, loud: bool = False):
    """Say the words."""
    for _ in range(times):
        (function.warn if loud else function.remark)(" and ".join(words))


@function_pass("test-refuse-if-safe")
def refuse_if_safe(function):
    """Fail under --safe."""
    if is_safe():
        raise function.plain_error("hazards are off")
