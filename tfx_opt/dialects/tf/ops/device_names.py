"""Device names such as `/job:worker/replica:0/task:1/device:TPU:3`, and the devices of a module."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from tfx_opt.ir import ArrayAttr, DictAttr, Operation, StringAttr

DEVICES = "tf.devices"
REPLICATED_CORE, REPLICATED_HOST = "TPU_REPLICATED_CORE", "TPU_REPLICATED_HOST"
"""With `_0`, `_1`, ... these are the aliases by which a replicate's body names each replica's own devices."""

_WORD, _NUMBER = r"[A-Za-z][A-Za-z0-9_]*", r"[0-9]{1,18}"
_PART = re.compile(
    rf"/job:(?:\*|(?P<job>{_WORD}))|/replica:(?:\*|(?P<replica>{_NUMBER}))|/task:(?:\*|(?P<task>{_NUMBER}))"
    rf"|/(?:device:(?:\*|(?P<type>{_WORD}))|(?P<legacy>cpu|CPU|gpu|GPU)(?=:))(?::(?:\*|(?P<id>{_NUMBER})))?"
)


class DeviceName(NamedTuple):
    """A part that the name leaves out, or gives as `*`, is None."""

    job: str | None = None
    replica: int | None = None
    task: int | None = None
    type: str | None = None
    id: int | None = None

    def __str__(self) -> str:
        parts = [f"/{key}:{value}" for key, value in zip(self._fields[:3], self) if value is not None]
        if self.type is not None:
            parts.append(f"/device:{self.type}:{'*' if self.id is None else self.id}")
        return "".join(parts)

    @property
    def host(self) -> DeviceName:
        """The CPU of the same task."""
        return self._replace(type="CPU", id=0)

    def matches(self, pattern: DeviceName) -> bool:
        """Whether this name has every part that `pattern` gives."""
        return all(wanted is None or wanted == own for own, wanted in zip(self, pattern))


@cache
def parse_device(text: str) -> DeviceName | None:
    """The parts of a full or partial device name, or None if it is malformed."""
    parts: dict[str, str] = {}
    position = 1 if text == "/" else 0
    while position < len(text):
        match = _PART.match(text, position)
        if match is None:
            return None
        parts |= {key: value for key, value in match.groupdict().items() if value is not None}
        position = match.end()
    replica, task, id = [int(parts[key]) if key in parts else None for key in ("replica", "task", "id")]
    type = parts["legacy"].upper() if "legacy" in parts else parts.get("type")
    return DeviceName(parts.get("job"), replica, task, type, id)


def is_tpu_device(text: str) -> bool:
    device = parse_device(text)
    return device is not None and device.type == "TPU"


def core_alias(core: int) -> str:
    return f"{REPLICATED_CORE}_{core}"


def host_alias(core: int) -> str:
    return f"{REPLICATED_HOST}_{core}"


def devices_of(module: Operation) -> list[DeviceName]:
    """The devices that `tf.devices` lists, or has as keys; none without that attribute."""
    names: list[str] = []
    match module.attributes.get(DEVICES):
        case ArrayAttr(elements=elements):
            for index, element in enumerate(elements):
                if not isinstance(element, StringAttr):
                    raise module.plain_error(f"bad '{DEVICES}' attribute at index {index}, not a string")
                names.append(element.value)
        case DictAttr(entries=entries):
            names = [name for name, _ in entries]
        case other if other is not None:
            raise module.plain_error(f"bad '{DEVICES}' attribute").hint("it is a list of device names")
    devices = []
    for name in names:
        if (device := parse_device(name)) is None:
            raise module.plain_error(f"bad '{DEVICES}' attribute, '{name}', not a valid device")
        devices.append(device)
    return devices
