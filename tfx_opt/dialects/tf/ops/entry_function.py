"""The attribute in which a function names the feeds, fetches and control outputs of the graph that it came from."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.ir import DictAttr, ElementsAttr, Operation, StringAttr

ENTRY_FUNCTION = "tf.entry_function"
FEED_DEFAULTS = "tf.feed_defaults"
"""On a module: the value of each feed that may be left out, by signature and then by the name of its node."""


def entry_text(function: Operation, key: str) -> str:
    """The "inputs", "outputs" or "control_outputs" as they are written, with commas between."""
    entry = function.get_attr(ENTRY_FUNCTION, DictAttr)
    text = entry.get(key) if entry else None
    return text.value if isinstance(text, StringAttr) else ""


def entry_names(function: Operation, key: str) -> list[str]:
    """The same as a list, without empty names."""
    return [name for name in entry_text(function, key).split(",") if name]


def set_entry_names(function: Operation, **lists: Iterable[str]) -> None:
    """Replace these lists, and keep the others."""
    old = function.get_attr(ENTRY_FUNCTION, DictAttr) or DictAttr()
    function.set_attr(ENTRY_FUNCTION, {**old.to_dict(), **{key: ",".join(names) for key, names in lists.items()}})


def feed_defaults(module: Operation) -> dict[str, ElementsAttr]:
    """By the name of the feed's node, and by the name that it gets when signatures that share a feed are merged."""
    defaults = {}
    for signature, listed in (module.get_attr(FEED_DEFAULTS, DictAttr) or DictAttr()).entries:
        for name, value in listed.entries if isinstance(listed, DictAttr) else ():
            if isinstance(value, ElementsAttr):
                defaults[name] = defaults[f"{signature}_{name}"] = value
    return defaults
