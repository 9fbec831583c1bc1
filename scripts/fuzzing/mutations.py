"""Ways to damage text, bytes and protobuf messages."""

from __future__ import annotations

import random
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from google.protobuf.message import Message

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto

TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[%@^#!]?[\w.$-]+|\s+|.', re.DOTALL)
EXTREMES = [
    b"0",
    b"-1",
    b"1",
    b"2",
    b"65536",
    b"2147483648",
    b"-9223372036854775808",
    b"9" * 30,
    b"1.0e999",
    b'""',
    b"\xff",
]
NUMBERS = [0, 1, 2, 3, 7, 20, 65536, -1, -2, (1 << 31) - 1, (1 << 63) - 1]


@lru_cache(maxsize=4096)
def tokens_of(data: bytes) -> tuple[bytes, ...]:
    return tuple(TOKEN.findall(data) or [b""])


def kind_of(token: bytes) -> bytes:
    return b"0" if token.lstrip(b"-")[:1].isdigit() else token[:1]


@lru_cache(maxsize=4096)
def tokens_by_kind(data: bytes) -> dict[bytes, list[bytes]]:
    kinds: dict[bytes, list[bytes]] = {}
    for token in tokens_of(data):
        kinds.setdefault(kind_of(token), []).append(token)
    return kinds


def mutate(rng: random.Random, data: bytes, donor: bytes) -> bytes:
    """Mostly swaps a token for one of its kind, since such input gets past the grammar."""
    tokens, spare = list(tokens_of(data)), tokens_of(donor)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at, roll = rng.randrange(len(tokens)), rng.random()
        if roll < 0.5:
            places = rng.choices(range(len(tokens)), k=12)
            at = next((i for i in places if len(tokens[i].strip()) > 1 or tokens[i].isdigit()), at)
            alike = tokens_by_kind(rng.choice([data, donor])).get(kind_of(tokens[at]))
            tokens[at] = rng.choice(EXTREMES if kind_of(tokens[at]) == b"0" else alike or spare)
        elif roll < 0.65:
            tokens[at : at + rng.choice([1, 2, 3, 5, 9])] = [b""]
        elif roll < 0.8:
            start = rng.randrange(len(spare))
            tokens[at:at] = spare[start : start + rng.choice([1, 3, 10])]
        elif roll < 0.97:
            lines = b"".join(tokens).splitlines(keepends=True) or [b""]
            moved = lines.pop(rng.randrange(len(lines))) if roll < 0.92 else rng.choice(lines)
            lines.insert(rng.randint(0, len(lines)), moved if roll > 0.86 else b"")
            tokens = TOKEN.findall(b"".join(lines)) or [b""]
        else:
            tokens = tokens[: at + 1]
    return b"".join(tokens)


def mutate_bytes(rng: random.Random, data: bytes) -> bytes:
    """A few bytes changed, and now and then the end cut off."""
    changed = bytearray(data)
    for at in rng.choices(range(len(data)), k=rng.choice([1, 1, 3]) if data else 0):
        changed[at] = rng.choice([changed[at] ^ 1 << rng.randrange(8), rng.randrange(24)])
    return bytes(changed[: rng.randint(0, 10 * len(data))])


def mutate_binary(rng: random.Random, message: str, data: bytes) -> bytes:
    """Half the time the wire format stays sound, so that the reader has to believe a changed field."""
    if rng.random() < 0.5:
        return mutate_bytes(rng, data)
    parsed = protos.decode(message, data)
    mutate_field(rng, parsed, words_of(data))
    return protos.encode(parsed)


@lru_cache(maxsize=4096)
def words_of(data: bytes) -> list[str]:
    return ["", *[word.decode() for word in re.findall(rb"\^?[A-Za-z_][\w/:]*", data)]]


def mutate_field(rng: random.Random, message: Proto, words: list[str]) -> None:
    """Goes down at random, and drops, repeats or changes what it comes to."""
    present = [field for field, _ in message.ListFields()]
    field = rng.choice(present if present and rng.random() < 0.9 else message.DESCRIPTOR.fields or [None])
    if field is None:
        return
    value = getattr(message, field.name)
    if rng.random() < 0.08:
        message.ClearField(field.name)
    elif isinstance(value, Message):
        value.SetInParent()
        mutate_field(rng, value, words)
    elif field.message_type is not None:
        mutate_collection(rng, value, words)
    else:
        with suppress(ValueError, TypeError):  # The field cannot hold it.
            set_scalar(rng, message, field, words)


def mutate_collection(rng: random.Random, items: Any, words: list[str]) -> None:
    """Of a repeated message, or of a map."""
    is_map = hasattr(items, "keys")
    if not items:
        if not is_map:
            items.add()
        return
    key, roll = rng.choice(sorted(items) if is_map else range(len(items))), rng.random()
    if roll < 0.1 or not isinstance(items[key], Message):
        del items[key]
    elif roll < 0.15 and not is_map:
        items.append(items[key])
    else:
        mutate_field(rng, items[key], words)


def set_scalar(rng: random.Random, message: Proto, field: Any, words: list[str]) -> None:
    word, old = rng.choice(words), getattr(message, field.name)
    new = {field.TYPE_STRING: word, field.TYPE_BYTES: word.encode()}.get(field.type, rng.choice(NUMBERS))
    if hasattr(old, "append"):
        at = rng.randint(0, len(old))
        old[at : at + 1] = [new]
    else:
        setattr(message, field.name, new)
