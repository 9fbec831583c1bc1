"""What a MetaGraphDef says about serving that the IR has no place for: tags, method names and declared shapes."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto

SERVING = "tf.serving"
"""On a module: the text of a MetaGraphDef with only tags and signatures. Most models need none."""
SERVE = "serve"
PREDICT = "tensorflow/serving/predict"


def remember_serving(module: Module, meta_graph: Proto, signatures: Iterable[str]) -> None:
    """The module keeps it for the writer, and in an attribute too if the IR's text would else serve differently."""
    serving = protos.new("MetaGraphDef", meta_info_def={"tags": meta_graph.meta_info_def.tags})
    for name in signatures:
        if name in meta_graph.signature_def:
            serving.signature_def[name].CopyFrom(meta_graph.signature_def[name])
    module.notes[SERVING] = serving
    if list(serving.meta_info_def.tags) not in ([], [SERVE]) or not all(map(_is_usual, serving.signature_def.values())):
        module.set_attr(SERVING, protos.to_text(serving, one_line=True))


def _is_usual(signature: Proto) -> bool:
    infos = [*signature.inputs.values(), *signature.outputs.values()]
    has_aliases = len({info.name for info in signature.inputs.values()}) < len(signature.inputs)
    is_dense = all(info.HasField("name") for info in infos)
    return signature.method_name in ("", PREDICT) and is_dense and not (has_aliases or signature.defaults)


def serving_of(module: Module) -> Proto:
    """A MetaGraphDef, which is empty if the module did not come from one."""
    text = module.get_str(SERVING)
    try:
        if text is not None:
            return protos.parse_text("MetaGraphDef", text)
    except protos.ProtoError as error:
        raise module.plain_error(f"'{SERVING}' is not the text of a MetaGraphDef: {error}") from None
    return module.notes.get(SERVING) or protos.new("MetaGraphDef")
