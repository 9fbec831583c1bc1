"""One object per distinct type or attribute, so that `is` and `==` are the same cheap test."""

from __future__ import annotations

from collections.abc import MutableMapping
from typing import Any
from weakref import WeakValueDictionary


class Interned(type):
    """Metaclass of immutable values: equal `__slots__` give the same instance.

    Arguments must be hashable, so pass tuples, not lists. A class that holds bulk data says
    `weak=True`, and its instances are freed with their last user.
    """

    _by_arguments: MutableMapping[tuple[object, ...], Any]
    _by_fields: MutableMapping[tuple[object, ...], Any]
    _fields: tuple[str, ...]

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], weak: bool = False) -> Any:
        created = super().__new__(cls, name, bases, body)
        created._by_arguments = WeakValueDictionary() if weak else {}
        created._by_fields = WeakValueDictionary() if weak else {}
        created._fields = getattr(created, "_fields", ()) + tuple(body.get("__slots__", ()))
        return created

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        if not keywords and (known := cls._by_arguments.get(arguments)) is not None:
            return known
        fresh = super().__call__(*arguments, **keywords)
        known = cls._by_fields.setdefault(tuple([getattr(fresh, name) for name in cls._fields]), fresh)
        if not keywords:
            cls._by_arguments[arguments] = known
        return known
