"""One object per distinct type or attribute, so that `is` and `==` are the same cheap test."""

from __future__ import annotations

from _thread import RLock
from collections.abc import MutableMapping
from typing import Any
from weakref import WeakValueDictionary

from tfx_opt.support.bulk import BULK_BYTES, key_for

_lock = RLock()
"""An instance that one thread adds while another releases the table would be lost, and later made twice."""

_holders: list[Interned] = []
"""The classes that keep their instances alive until `release_interned`."""


class Interned(type):
    """Metaclass of immutable values: equal `__slots__` give the same instance.

    Arguments must be hashable, so pass tuples, not lists. A class that holds bulk data says
    `weak=True`, and its instances are freed with their last user. Weak tables are too slow for the others.
    """

    _by_arguments: MutableMapping[tuple[object, ...], Any]
    _by_fields: MutableMapping[tuple[object, ...], Any]
    _released: MutableMapping[tuple[object, ...], Any] | None
    _fields: tuple[str, ...]

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], weak: bool = False) -> Any:
        created = super().__new__(cls, name, bases, body)
        created._by_arguments = WeakValueDictionary() if weak else {}
        created._by_fields = WeakValueDictionary() if weak else {}
        created._released = None
        created._fields = getattr(created, "_fields", ()) + tuple(body.get("__slots__", ()))
        if not weak:
            _holders.append(created)
        return created

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        if not keywords and (known := cls._by_arguments.get(arguments)) is not None:
            return known
        fresh = super().__call__(*arguments, **keywords)
        fields = tuple([getattr(fresh, name) for name in cls._fields])
        if not fields:  # A plugin's class may have no `__slots__`.
            fields = tuple(getattr(fresh, "__dict__", {}).items())
        with _lock:
            if cls._released is not None:
                fresh = cls._released.get(fields, fresh)
            known = cls._by_fields.setdefault(fields, fresh)
            if not keywords:
                cls._by_arguments[arguments] = known
        return known


class InternedBytes(Interned):
    """The same for a class that is made from a type and bytes, which may be very many."""

    def __call__(cls, type: Any, data: bytes) -> Any:
        if len(data) < BULK_BYTES:
            return super().__call__(type, data)
        fresh = super(Interned, cls).__call__(type, data)
        fields = tuple([key_for(getattr(fresh, name)) for name in cls._fields])
        with _lock:
            return cls._by_fields.setdefault(fields, fresh)


def release_interned() -> None:
    """Let each instance made so far be freed with its last user. Until then, it is still the only one."""
    with _lock:
        for kind in _holders:
            if kind._by_fields:
                if kind._released is None:
                    kind._released = WeakValueDictionary()
                kind._released.update(kind._by_fields)
                kind._by_fields.clear()
            kind._by_arguments.clear()
