"""What an op is, apart from its name and its neighbours, as text. A form keeps no weights alive."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from tfx_opt.analysis.appearance import Kind, appearance_of, kind_of
from tfx_opt.ir import DYNAMIC, Attribute, ElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.elements import DenseElementsAttr, element_bytes, is_numeric
from tfx_opt.ir.interfaces import Wrapper
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.spec import SYMBOL, TERMINATOR, Port
from tfx_opt.ir.spelling import Spelled, Speller
from tfx_opt.ir.storage import Handle, ListOf, Quantized, quantization_of
from tfx_opt.ir.types import FloatType, IntegerType
from tfx_opt.tools.view.constants import Spread, spread_of

Role = Literal["op", "argument", "terminator", "symbol", "global", "wrapper"]
"""A symbol is a function or a module. A global stands beside functions, as a variable does. Only ops are counted."""

_MOST_SPELLED = 256
"""Of a tensor's elements."""
_MOST_IN_A_LABEL = 6
_LONGEST_WITHOUT_WEIGHTS = 4096
"""A longer attribute may be a serialized program."""
_SHOWN_ELSEWHERE = ("sym_name", "arg_attrs")


class Detail(NamedTuple):
    """An attribute."""

    text: str
    digest: int = 0
    """Tells apart those whose text leaves something out."""
    label: str = ""
    """For a tensor of few elements, those."""
    spread: Spread | None = None
    bytes: int = 0


@dataclass(frozen=True, eq=False)
class Form:
    """Equal forms are the same object."""

    op: str
    kind: Kind
    role: Role
    ports: tuple[str, ...]
    outputs: tuple[tuple[str, Type], ...]
    attributes: tuple[tuple[str, Detail], ...]

    @property
    def tensor(self) -> Detail | None:
        """What a constant or a variable holds."""
        return None if self.ports else next((detail for _, detail in self.attributes if detail.bytes), None)

    @property
    def notes(self) -> list[tuple[str, str]]:
        """The attributes that its dialect wants seen at a glance, without quotes or brackets."""
        titles = appearance_of(self.op.partition(".")[0]).notes
        notes = [
            (titles[name], detail.text.split()[-1].strip('">')) for name, detail in self.attributes if name in titles
        ]
        return [(title, text) for title, text in notes if text != "NONE"]


class Forms:
    """Without `weights`, no tensor that may hold some is spelled out, however small."""

    def __init__(self, *, weights: bool) -> None:
        self._weights = weights
        self._details = WeakKeyDictionary[Attribute, Detail]()
        self._form = cache(Form)
        self._kind_of = cache(kind_of)
        self.name_at = cache(node_name)

    def of_op(self, op: Operation, ports: Sequence[str], is_global: bool) -> Form:
        """`ports` are names for the operands, in place of those that the op has."""
        spec = op.spec
        own_ports = _port_names(spec.operands, op.operand_groups() if spec.operands else [], len(op.operands))
        given = dict(enumerate(ports))
        operands = tuple([given.get(index) or name for index, name in enumerate(own_ports)])
        results = _port_names(spec.results, op.result_groups() if spec.results else [], len(op.results))
        outputs = tuple(zip(results, op.result_types))
        attributes = {**op.attributes, "properties": op.properties} if op.properties else op.attributes
        role = "global" if is_global else _role(op)
        return self._form(op.name, self._kind_of(spec), role, operands, outputs, self._described(attributes))

    def of_argument(self, argument: Value, attributes: Mapping[str, Attribute]) -> Form:
        outputs = ((str(argument.index), argument.type),)
        return self._form("argument", "boundary", "argument", (), outputs, self._described(attributes))

    def _described(self, attributes: Mapping[str, Attribute]) -> tuple[tuple[str, Detail], ...]:
        return tuple(
            [(key, self._detail(attributes[key])) for key in sorted(attributes) if key not in _SHOWN_ELSEWHERE]
        )

    def _detail(self, attribute: Attribute) -> Detail:
        if (known := self._details.get(attribute)) is None:
            known = self._details[attribute] = self._describe(attribute)
        return known

    def _describe(self, attribute: Attribute) -> Detail:
        show = _BriefSpeller(self._weights)
        text = show(attribute)
        if not self._weights and len(text) > _LONGEST_WITHOUT_WEIGHTS:
            return Detail(f"({len(text):,} characters)", hash(text))
        if not isinstance(attribute, ElementsAttr):
            return Detail(text)
        element = attribute.type.element
        size = attribute.size * element_bytes(element) if is_numeric(element) else 0
        if not isinstance(attribute, DenseElementsAttr):
            return Detail(text, hash(str(attribute)), bytes=size)
        is_few = attribute.size <= _MOST_IN_A_LABEL and attribute.type.rank == 1 and not show.hides(attribute)
        label = _elements_label(attribute) if is_few or attribute.is_splat else ""
        return Detail(text, hash(attribute.data), label, spread_of(attribute), size)


class _BriefSpeller(Speller):
    """Leaves out large tensors, and lists of scales, which the page shows in its own way."""

    def __init__(self, weights: bool = False) -> None:
        super().__init__(hex_above=None)
        self._weights = weights

    def hides(self, tensor: ElementsAttr) -> bool:
        element = tensor.type.element
        holds_sizes = isinstance(element, IntegerType) and element.width >= 32 and tensor.size <= 2 * _MOST_IN_A_LABEL
        return not tensor.is_splat and (tensor.size > _MOST_SPELLED or not (self._weights or holds_sizes))

    def __call__(self, item: Spelled) -> str:
        if isinstance(item, ElementsAttr) and self.hides(item):
            return f"({item.size:,} elements) : {self(item.type)}"
        if isinstance(item, Type) and isinstance(meaning := item.stored_as, Quantized) and meaning.axis is not None:
            return f"({meaning.storage}, quantized along axis {meaning.axis})"
        return super().__call__(item)


def spell_briefly(type: Type) -> str:
    return _BriefSpeller()(type)


def type_label(type: Type) -> str:
    """Such as `1×?×3 f32`."""  # noqa: RUF002
    element = type.element
    if meaning := quantization_of(type):
        name = f"q{meaning.storage}"
    elif isinstance(element.stored_as, Handle | ListOf):
        return "variable" if isinstance(element.stored_as, Handle) else "list"
    else:
        name = spell_briefly(element)
        name = name.partition(".")[2] if name.startswith("!") else name
    if not isinstance(type, TensorType):
        return name if element is type else spell_briefly(type)
    sizes = ["*"] if type.shape is None else ["?" if size == DYNAMIC else str(size) for size in type.shape]
    return "\N{MULTIPLICATION SIGN}".join(sizes) + " " * bool(sizes) + name


def _elements_label(tensor: DenseElementsAttr) -> str:
    spelling = ".4g" if isinstance(tensor.type.element, FloatType) else ""
    texts = [format(value, spelling) for value in tensor.stored_values()]
    if tensor.is_splat and tensor.type.shape and tensor.type.shape != (1,):
        return f"all {texts[0]}"
    return f"[{', '.join(texts)}]" if tensor.type.shape else texts[0]


def _role(op: Operation) -> Role:
    if TERMINATOR in op.spec.traits:
        return "terminator"
    if SYMBOL in op.spec.traits or op.parent is None:
        return "symbol"
    return "wrapper" if Wrapper in op.spec.kinds else "op"


def _port_names(ports: Sequence[Port], groups: Iterable[Sequence[Value]], count: int) -> list[str]:
    """By position, if the op does not name them, or has one name for them all."""
    names = [
        f"{port.name}[{index}]" if len(group) > 1 else port.name
        for port, group in zip(ports, groups)
        for index in range(len(group))
    ]
    is_one_run = len(ports) == 1 and ports[0].variadic
    return names if len(names) == count and all(names) and not is_one_run else list(map(str, range(count)))
