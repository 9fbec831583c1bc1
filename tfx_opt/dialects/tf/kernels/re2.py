"""RE2's regular expressions, which TensorFlow's ops take, put into the syntax of Python's `re`."""

from __future__ import annotations

import re
import sys
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

from tfx_opt.numerics.errors import KernelError, UnsupportedError, require

Ranges = list[tuple[int, int]]

_POSIX_CLASSES = {
    "alnum": "09AZaz", "alpha": "AZaz", "ascii": "\0\x7f", "blank": "\t\t  ", "cntrl": "\0\x1f\x7f\x7f", "digit": "09",
    "graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "\t\r  ", "upper": "AZ",
    "word": "09AZ__az", "xdigit": "09AFaf",
}  # fmt: skip
"""The first and the last character of each range."""
_PERL_CLASSES = {"d": "09", "s": "\t\n\f\r  ", "w": "09AZ__az"}
_ASSERTIONS = {r"\A": r"\A", r"\z": r"\Z", r"\b": r"(?a:\b)", r"\B": r"(?a:(?!\b))"}
_CONTROLS = dict(zip("afnrtv", "\a\f\n\r\t\v"))
_VALID = r"(?![\ud800-\udfff])"
"""Bytes that are not UTF-8 are decoded as surrogates, and no class matches them."""

_CLASS_ESCAPE = r"\\[dswDSW]|\\[pP](?:\{\^?\w+\}|\w)"
_CHARACTER = r"\\x\{[0-9a-fA-F]+\}|\\x[0-9a-fA-F]{2}|\\0[0-7]{0,2}|\\[1-7][0-7]{1,2}|\\.|[^\\]"
_POSIX_CLASS = r"\[:\^?\w+:\]"
_MEMBER = re.compile(rf"({_POSIX_CLASS}|{_CLASS_ESCAPE})|({_CHARACTER})(?:-({_CHARACTER}))?", re.DOTALL)
_TOKEN = re.compile(
    rf"""(?P<set>\[\^?+\]?+(?:{_POSIX_CLASS}|\\.|[^\]\\])*+\])
    |(?P<class>{_CLASS_ESCAPE})
    |(?P<quoted>\\Q.*?(?:\\E|\Z))
    |(?P<flags>\(\?[imsU]*(?:-[imsU]+)?[:)])
    |(?P<group>\((?:\?P?<\w+>)?)
    |(?P<repeat>(?:[*+?]|\{{\d+(?:,\d*)?\}})\??)
    |(?P<other>{_CHARACTER}|\\)""",
    re.DOTALL | re.VERBOSE,
)


def _named_class(name: str) -> Ranges:
    """The characters of `\\d`, `[:alpha:]`, `\\p{Lu}` and the like."""
    if name[0] == "[" or name[1] in "dswDSW":
        ends = _POSIX_CLASSES.get(name.strip("[:^]")) if name[0] == "[" else _PERL_CLASSES[name[1].lower()]
        if ends is None:
            raise KernelError(f"has the unknown character class {name}")
        ranges = list(zip(map(ord, ends[::2]), map(ord, ends[1::2])))
    else:
        category = name[2:].strip("{^}")
        ranges = [run for kind, run in _unicode_runs() if category in (kind, kind[0], "Any") and kind != "Cn"]
        if not ranges or category == "Any":
            raise UnsupportedError(f"cannot match {name}: of Unicode's classes, only general categories are known")
    if name[1].isupper() == ("^" in name):
        return ranges
    firsts, lasts = [0, *[last + 1 for _, last in ranges]], [*[first - 1 for first, _ in ranges], sys.maxunicode]
    return [(first, last) for first, last in zip(firsts, lasts) if first <= last]


@cache
def _unicode_runs() -> list[tuple[str, tuple[int, int]]]:
    runs, start = [], 0
    for category, members in groupby(map(unicodedata.category, map(chr, range(sys.maxunicode + 1)))):
        stop = start + len(list(members))
        runs.append((category, (start, stop - 1)))
        start = stop
    return runs


def _code_point(spelled: str) -> int:
    if len(spelled) == 1:
        return ord(spelled)
    escape = spelled[1:]
    if escape[0] == "x" and len(escape) > 1:
        return int(escape[1:].strip("{}"), 16)
    if escape == "0" or len(escape) > 1:
        return int(escape, 8)
    if escape == "C":
        raise UnsupportedError(r"cannot match single bytes with \C")
    require(escape in _CONTROLS or (escape.isascii() and not escape.isalnum()), f"has the unknown escape {spelled}")
    return ord(_CONTROLS.get(escape, escape))


def _character_set(members: str, is_negated: bool = False) -> str:
    ranges: Ranges = []
    for name, first, last in _MEMBER.findall(members):
        ranges += _named_class(name) if name else [(_code_point(first), _code_point(last or first))]
    spelled = "".join([rf"\U{first:08x}-\U{last:08x}" for first, last in ranges])
    return f"{_VALID}[{'^' * is_negated}{spelled}]"


def _atom(kind: str | None, token: str, flags: set[str]) -> str:
    """Flags are applied to each atom, since RE2 may change them anywhere and Python may not."""
    if token in ("^", "$"):
        return f"(?m:{token})" if "m" in flags else r"(?:\A)" if token == "^" else r"(?:\Z)"
    if token in _ASSERTIONS:
        return f"(?:{_ASSERTIONS[token]})"
    require(token not in ("[", "\\"), f"has a pattern with a stray {token}")
    if kind == "set":
        body = _character_set(token[1:-1].removeprefix("^"), token[1] == "^")
    elif kind == "class":
        body = _character_set(token)
    else:
        body = f"{_VALID}." if token == "." else re.escape(chr(_code_point(token)))
    return f"(?{''.join(flags & {'i', 's'})}:{body})"


@lru_cache(maxsize=64)
def compile_pattern(pattern: bytes) -> re.Pattern[str]:
    parts, scopes, previous = [], [set[str]()], None
    for match in _TOKEN.finditer(pattern.decode()):
        kind, token, flags = match.lastgroup, match[0], scopes[-1]
        if kind == "flags":
            added, _, removed = token[2:-1].partition("-")
            if token.endswith(":"):
                parts.append("(?:")
                scopes.append(flags)
            scopes[-1] = (flags | set(added)) - set(removed)
        elif kind == "group":
            parts.append("(")
            scopes.append(flags)
        elif kind == "repeat":
            require(previous not in ("repeat", "group"), f"has a pattern with a misplaced {token}")
            require(all(int(n) <= 1000 for n in re.findall(r"\d+", token)), f"cannot repeat as often as {token}")
            count = token[0] + token[1:].removesuffix("?")
            parts.append(count + "?" * ((count != token) != ("U" in flags)))
        elif kind == "quoted":
            parts += [_atom(None, rf"\x{{{ord(literal):x}}}", flags) for literal in token[2:].removesuffix(r"\E")]
        elif token == ")":
            require(len(scopes) > 1, "has a pattern with a stray )")
            parts.append(token)
            scopes.pop()
        else:
            parts.append(token if token == "|" else _atom(kind, token, flags))
        previous = kind
    try:
        return re.compile("".join(parts))
    except re.error as error:
        raise KernelError(f"has a pattern that is not a regular expression: {error.msg}") from None
    except RecursionError:
        raise UnsupportedError("has a pattern that is nested too deeply") from None


def _decode(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def matches_whole(pattern: re.Pattern[str], text: bytes) -> bool:
    return pattern.fullmatch(_decode(text)) is not None


class Rewrite:
    """Replaces matches of a pattern by a template, in which `\\0` to `\\9` stand for groups."""

    def __init__(self, pattern: bytes, template: bytes, is_global: bool) -> None:
        self._pattern, self._is_global = compile_pattern(pattern), is_global
        self._pieces: list[str | int] = []
        for escape, literal in re.findall(r"\\([0-9\\])|([^\\]+|\\)", _decode(template)):
            if literal == "\\":
                raise UnsupportedError("has a replacement in which a backslash comes before no digit or backslash")
            self._pieces.append(int(escape) if escape.isdigit() else escape or literal)
        self._has_groups = all(isinstance(piece, str) or piece <= self._pattern.groups for piece in self._pieces)

    def __call__(self, data: bytes) -> bytes:
        if not self._has_groups:  # RE2 then replaces nothing.
            return data
        text, copied, start = _decode(data), 0, 0
        parts: list[str] = []
        while start <= len(text) and (match := self._pattern.search(text, start)):
            if parts and match.end() == copied:  # No empty match counts at the end of the one before.
                start += 1
                continue
            parts.append(text[copied : match.start()])
            parts += [piece if isinstance(piece, str) else match[piece] or "" for piece in self._pieces]
            copied = start = match.end()
            if not self._is_global:
                break
        return "".join([*parts, text[copied:]]).encode(errors="surrogateescape")
