from contextlib import contextmanager

from tfx_opt.pipeline import registry


@contextmanager
def forgetting_new_passes():
    """Other tests go through every registered pass."""
    before = set(registry.pass_names())
    yield
    for name in set(registry.pass_names()) - before:
        del registry._passes._items[name]
