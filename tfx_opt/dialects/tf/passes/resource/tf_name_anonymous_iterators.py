from __future__ import annotations

from itertools import count

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.ir import AttributeLike, Builder
from tfx_opt.pipeline import module_pass

_ANONYMOUS = ("tf.AnonymousIterator", "tf.AnonymousIteratorV2", "tf.AnonymousIteratorV3")


@module_pass("tf-name-anonymous-iterators")
def name_iterators(module: Module) -> None:
    """Turn each anonymous iterator into a `tf.Iterator` with a name of its own: `_iterator1`, `_iterator2`, ...

    Every run of the op then gives the same iterator. One whose deleter is used is left alone.
    """
    taken = {op.get_str("shared_name") for op in module.walk()}
    names = (name for number in count(1) if (name := f"_iterator{number}") not in taken)
    for op in module.walk():
        if op.name not in _ANONYMOUS:
            continue
        handle, *deleters = op.results
        if any(deleter.is_used for deleter in deleters):
            op.advise("this iterator stays anonymous, because its deleter is used")
            continue
        attributes: dict[str, AttributeLike] = {"container": "", "shared_name": next(names), **device_and_markers(op)}
        attributes |= {name: op.attributes[name] for name in ("output_shapes", "output_types")}
        handle.replace_uses(Builder.before(op).op("tf.Iterator", (), [handle.type], attributes).result)
        op.erase()
