"""The names by which a model is called: those of an entry's tensors, and its signatures."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, INDEX_PATH, exported_names
from tfx_opt.formats.tflite.decoding import BadFile
from tfx_opt.formats.tflite.schema import Table
from tfx_opt.ir import ArrayAttr, Attribute, DictAttr, StringAttr

ENTRY = "tf.entry_function"


def name_tensors(function: Func, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """The attribute cannot hold a comma, so such names stay in locations only."""
    lists = {"inputs": inputs, "outputs": outputs}
    entry = {key: ",".join(names) for key, names in lists.items() if any(names) and "," not in "".join(names)}
    if entry:
        function.set_attr(ENTRY, entry)


def tensor_names(function: Func, key: str, count: int) -> list[str]:
    """Those of the "inputs" or the "outputs", or none."""
    entry = function.get_attr(ENTRY, DictAttr)
    text = entry.get(key) if entry else None
    names = text.value.split(",") if isinstance(text, StringAttr) and text.value else []
    if names and len(names) != count:
        raise function.error(f"has {count} {key}, but {ENTRY} names {len(names)}")
    return names


def add_signature(function: Func, signature: Table, subgraph: Table) -> None:
    arguments = _index_paths(signature.inputs, subgraph.inputs, "inputs")
    results = _index_paths(signature.outputs, subgraph.outputs, "outputs")
    keys = exported_names(function)
    if keys and (arguments, results) != (function.argument_attrs(), function.result_attrs()):
        raise BadFile(f"it shares its subgraph with the signature '{keys[0]}', but gives the tensors other names")
    function.set_argument_attrs(arguments)
    function.set_result_attrs(results)
    function.set_attr(EXPORTED_NAMES, [*keys, signature.signature_key])


def _index_paths(entries: Sequence[Table], tensors: Sequence[int], side: str) -> list[dict[str, Attribute]]:
    names: dict[int, deque[str]] = defaultdict(deque)
    for entry in entries:
        names[entry.tensor_index].append(entry.name)
    if sorted(entry.tensor_index for entry in entries) != sorted(tensors):
        raise BadFile(f"they are not the {side} of its subgraph", side)
    return [{INDEX_PATH: ArrayAttr((StringAttr(names[tensor].popleft()),))} for tensor in tensors]


def signatures_of(function: Func, subgraph: Table, index: int) -> list[Table]:
    return [
        Table(
            "SignatureDef",
            inputs=_tensor_maps(function, function.argument_attrs(), subgraph.inputs),
            outputs=_tensor_maps(function, function.result_attrs(), subgraph.outputs),
            signature_key=key,
            subgraph_index=index,
        )
        for key in exported_names(function)
    ]


def _tensor_maps(function: Func, attributes: Sequence[Mapping[str, Attribute]], tensors: Sequence[int]) -> list[Table]:
    named: dict[str, int] = {}
    for own, tensor in zip(attributes, tensors, strict=True):
        match own.get(INDEX_PATH):
            case ArrayAttr(elements=(StringAttr(value=name),)) if name not in named:
                named[name] = tensor
            case _:
                raise function.error(
                    f"is a signature, so each argument and result needs one name of its own in {INDEX_PATH}"
                )
    return [Table("TensorMap", name=name, tensor_index=named[name]) for name in sorted(named)]
