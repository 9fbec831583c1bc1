"""The attributes that are not written as a list of their fields."""

from __future__ import annotations

import re
from collections.abc import Sequence

_LAYOUTS = re.compile(r"\s*\[([^][]*)\]\s*x\s*\[([^][]*)\]\s*->\s*\[([^][]*)\]\s*")
_TENSORS = {
    "input": {"b": "batch", "f": "feature"},
    "kernel": {"i": "input_feature", "o": "output_feature"},
    "output": {"b": "batch", "f": "feature"},
}


def convolution_fields(text: str) -> str:
    """`[b, 0, f]x[0, i, o]->[b, 0, f]` as fields. After `raw`, they are written as such."""
    if text.lstrip().startswith("raw"):
        return text.lstrip().removeprefix("raw")
    if not (layouts := _LAYOUTS.fullmatch(text)):
        raise ValueError("expected layouts such as [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]")
    fields = []
    for (tensor, letters), layout in zip(_TENSORS.items(), layouts.groups()):
        labels = [label.strip() for label in layout.split(",")]
        spatial = [str(number) for number in range(len(labels) - 2)]
        if sorted(labels) != sorted([*letters, *spatial]):
            raise ValueError(f"the layout of the {tensor} must have each of {', '.join([*letters, *spatial])} once")
        fields += [f"{tensor}_{role}_dimension = {labels.index(letter)}" for letter, role in letters.items()]
        fields.append(f"{tensor}_spatial_dimensions = {[labels.index(label) for label in spatial]}")
    return ", ".join(fields)


def spell_convolution(layouts: Sequence[Sequence[int]]) -> str | None:
    """None if a layout does not have each dimension once."""
    texts = []
    for letters, layout in zip(_TENSORS.values(), layouts):
        if sorted(layout) != list(range(len(layout))):
            return None
        labels = dict(zip(layout, [*letters, *map(str, range(len(layout) - 2))]))
        texts.append(f"[{', '.join([labels[axis] for axis in range(len(layout))])}]")
    return "{}x{}->{}".format(*texts)


def spell_rng_kind(name: str, word: str) -> str:
    """Of the enums, these alone are written in another way in `mhlo`."""
    return f"{name}<{word}>" if name.startswith("#mhlo.") else f"{name.replace('.', '<')} {word}>"
