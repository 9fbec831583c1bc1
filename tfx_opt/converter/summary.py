"""What a conversion read and wrote, in a few figures."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from tfx_opt.analysis.nodes import is_optional_feed, name_of, nodes_in, payload
from tfx_opt.converter.quantization.report import Quantized
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.entry_function import entry_names
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.dialects.tf.ops.tf_saved_model import RESOURCE_NAME, exported_names, signatures
from tfx_opt.dialects.tf.transforms.ports import input_keys, output_keys
from tfx_opt.ir import Diagnostic, Operation, StringAttr, Type
from tfx_opt.ir.spec import TERMINATOR


@dataclass
class Signature:
    inputs: dict[str, Type]
    outputs: dict[str, Type]

    def __str__(self) -> str:
        return " -> ".join([f"({_listed(side)})" for side in (self.inputs, self.outputs)])


@dataclass
class Contents:
    path: str
    signatures: dict[str, Signature]
    ops: int
    bytes: int = 0

    def __str__(self) -> str:
        count = len(self.signatures)
        size = f", {spell_size(self.bytes)}" if self.bytes else ""  # What went to a pipe is not counted.
        return f"{count} signature{'s' * (count != 1)}, {self.ops:,} op{'s' * (self.ops != 1)}{size}"


@dataclass
class Converted:
    """What `convert` did. As text, it is what the command says at the end."""

    target: str
    before: Contents
    after: Contents
    checked: dict[str, int] = field(default_factory=dict)
    """For each signature that was checked, the number of sets of inputs."""
    warnings: list[Diagnostic] = field(default_factory=list)
    quantized: Quantized | None = None
    """What quantization did and cost, if it was asked for."""

    def __str__(self) -> str:
        lines = [f"read  {self.before.path}: {self.before}", f"wrote {self.after.path}: {self.after}"]
        for name, signature in self.after.signatures.items():
            lines.append(f"  {name}{signature}")
            if count := self.checked.get(name):
                gives = "before quantization, gave" if self.quantized else "gives"
                lines.append(f"    {gives} the source's results on {count} set{'s' * (count != 1)} of inputs")
        if self.quantized:
            lines.append(str(self.quantized))
        return "\n".join(lines)


def signatures_of(module: Operation, *, by_node: bool = False) -> dict[str, Signature]:
    """By key, or `by_node` under the names of a graph's feeds and fetches."""
    return {name: _signature(each, by_node) for each in signatures(module) for name in exported_names(each)}


def main_of(module: Operation) -> Func:
    return next(function for function in functions_in(module) if function.symbol == "main")


def entry_of(module: Operation, signature: Signature) -> Signature:
    """What a compiled signature has become: its variables follow its inputs, and their new values its outputs."""
    main = main_of(module)
    inputs, outputs = dict(zip(signature.inputs, main.type.inputs)), dict(zip(signature.outputs, main.type.results))
    for side, types, attributes in (
        (inputs, main.type.inputs, main.argument_attrs()),
        (outputs, main.type.results, main.result_attrs()),
    ):
        for type, own in zip(types, attributes):
            if isinstance(name := own.get(RESOURCE_NAME), StringAttr):
                side[f"variable {name.value}"] = type
                if "tf.aliasing_output" in own:
                    outputs[f"variable {name.value}"] = type
    return Signature(inputs, outputs)


def _signature(function: Func, by_node: bool) -> Signature:
    inputs = entry_names(function, "inputs") if by_node else input_keys(function)
    outputs = entry_names(function, "outputs") if by_node else output_keys(function)
    optional = {name: op.result.type for op in function.walk() if is_optional_feed(op) and (name := name_of(op))}
    taken = dict(zip(inputs, function.type.inputs))
    return Signature(taken | (optional if by_node else {}), dict(zip(outputs, function.type.results)))


def count_ops(module: Operation) -> int:
    nodes = [payload(node) for function in functions_in(module) for node in nodes_in(function)]
    return sum(1 for op in nodes if TERMINATOR not in op.spec.traits and not isinstance(op, Graph))


def size_on_disk(path: str) -> int:
    """Of a file or a folder. A `.meta` file's checkpoint counts too."""
    files = [os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names] or [path]
    if path.endswith(".meta"):
        from glob import escape, glob

        files += [file for end in (".index", ".data-*") for file in glob(escape(path.removesuffix(".meta")) + end)]
    return sum(os.path.getsize(file) for file in files if os.path.isfile(file))


def _listed(tensors: dict[str, Type]) -> str:
    return ", ".join([f"{key}: {spell_type(type)}" for key, type in tensors.items()])


def spell_type(type: Type) -> str:
    """Such as `1x?x3xf32`."""
    text = str(type).replace("!tf_type.", "")
    return text.removeprefix("tensor<").removesuffix(">") if text.startswith("tensor<") else text


def spell_size(count: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= scale:
            return f"{count / scale:.1f} {unit}"
    return f"{count} bytes"
