"""Runs Lark's LALR(1) tables, with a lexer that looks only for what the parser's state accepts.

Lark's own run-time would do, but importing it takes longer than a small run does in all.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from operator import itemgetter
from typing import Any, NamedTuple

from tfx_opt.ir.diagnostics import DiagnosticError, error_at
from tfx_opt.ir.locations import Source, SourceLoc
from tfx_opt.text.extensions import current_tables
from tfx_opt.text.hooks import RULE_MODULES
from tfx_opt.text.tables import END, SHORTCUT_PREFIX, Tables

MAX_STACK = 1000
"""Bounds nesting: a region takes about four entries, a bracket one or two."""

_MAX_FRAGMENTS = 40  # Each within another takes frames of Python's stack.
_SHORTCUTS_PAY_FROM = 8192  # In shorter text they save less time than their regexes take to compile.
_OWN_REGEX_PAYS_FROM = 400
_GAP = r"\s*+(?://[^\n]*+\s*+)*+"
_LITERAL = r"[#!]?[A-Za-z_][\w$.]*+|->|::|\{-#|#-\}|.|\Z"
_WORDS = ("NAME", "HASH_NAME", "BANG_NAME")
_KEEP_FIRST = "core__nothing"  # Its value is never read, so it need not be called.
_NO_GUESS = object()

Action = Callable[..., Any]
Picker = Callable[[list[Any]], Any]
Matcher = Callable[[str, int], Any]

_skip_gap: Matcher = re.compile(_GAP, re.ASCII).match
_TOKENS_READ: Counter[tuple[str, ...]] = Counter()


class State:
    __slots__ = ("number", "forced", "actions", "match")

    def __init__(self, tables: Tables, number: int, shortcuts: bool) -> None:
        self.number = number
        self.forced, self.actions = tables.state(number)
        names = [name for name in tables.patterns if name in self.actions]
        if not shortcuts:
            names = [name for name in names if not name.startswith(SHORTCUT_PREFIX)]
        self.match = self._warming_up(tables, tuple(names))

    def _warming_up(self, tables: Tables, names: tuple[str, ...]) -> Matcher:
        """Tries the terminals one by one, until states like this have read enough tokens to pay for one regex."""

        def match(text: str, position: int) -> Any:
            _TOKENS_READ[names] += 1
            if _TOKENS_READ[names] > _OWN_REGEX_PAYS_FROM:
                self.match = _matcher(tables, names)
            position = _skip_gap(text, position).end()
            for name in names:
                if found := _terminal(name, tables.patterns[name])(text, position):
                    return found
            return _terminal("_", _LITERAL)(text, position)

        return match


class Stack(NamedTuple):
    """Where the parser stands. Each value is that of the symbol between a state and the next."""

    states: list[State]
    values: list[Any]


class _Lazy(dict[int, Any]):
    def __init__(self, make: Callable[[int], Any]) -> None:
        self._make = make

    def __missing__(self, number: int) -> Any:
        self[number] = made = self._make(number)
        return made


@cache
def _terminal(name: str, pattern: str) -> Matcher:
    return re.compile(f"(?P<{name}>{pattern})", re.ASCII).match


@cache
def _matcher(tables: Tables, names: tuple[str, ...]) -> Matcher:
    groups = [f"(?P<{name}>{tables.patterns[name]})" for name in names]
    return re.compile(f"{_GAP}(?:{'|'.join([*groups, f'(?P<_>{_LITERAL})'])})", re.ASCII).match


def _rule(tables: Tables, number: int) -> tuple[str, int, Picker | None, Action | None]:
    """A rule's name and length, what picks its children, and what makes its value of them.

    With no picker every symbol is a child. With no action the rule keeps the value of its first symbol.
    """
    name, length, alias, picks, spliced = tables.rule(number)
    picker = None if picks == list(range(length)) and not spliced else _picker(picks, spliced)
    if alias == _KEEP_FIRST and length:
        return name, length, None, None
    if alias:
        owner, _, function = alias.partition("__")
        module = RULE_MODULES.get(owner) or import_module(f"tfx_opt.text.syntax.{owner}")
        return name, length, picker, getattr(module, function)
    if picks == [0] and not spliced and not name.startswith("_"):
        return name, length, None, None
    if picker is not None and spliced:  # Unpacking a growing list into arguments would be quadratic.
        return name, length, lambda values: (picker(values),), lambda _, children: children
    if len(picks) == 1 and not name.startswith("_"):
        return name, length, picker, lambda _, child: child
    return name, length, picker, lambda _, *children: list(children)


def _picker(picks: list[int], spliced: list[int]) -> Picker:
    def splice(values: list[Any]) -> list[Any]:
        children: list[Any] = []
        for position in picks:
            if position not in spliced:
                children.append(None if position < 0 else values[position])
            elif children:
                children += values[position]
            else:  # Growing the left-recursive list in place keeps long lists linear.
                children = values[position]
        return children

    def pick(values: list[Any]) -> Any:
        values.append(None)
        return getter(values)

    if spliced or len(picks) < 2:
        return splice
    getter = itemgetter(*picks)
    return pick


@cache
def _rules(tables: Tables) -> _Lazy:
    return _Lazy(lambda number: _rule(tables, number))


@cache
def _states(tables: Tables, shortcuts: bool) -> _Lazy:
    return _Lazy(lambda number: State(tables, number, shortcuts))


class Parser:
    """Parses one source. While a rule is reduced, `start` and `end` span its text."""

    def __init__(self, source: Source, shortcuts: bool | None = None) -> None:
        self.source = source
        self.text = source.text
        self.start = self.end = 0
        self.tables = current_tables()
        self._states = _states(self.tables, len(source.text) >= _SHORTCUTS_PAY_FROM if shortcuts is None else shortcuts)
        self._rules = _rules(self.tables)
        self._fragments = 0
        self._meanings: dict[str, dict[str, Any]] = {rule: {} for rule in self.tables.guesses.values()}

    def here(self) -> SourceLoc:
        return SourceLoc(self.source, self.start)

    def error(self, message: str, offset: int | None = None) -> DiagnosticError:
        return error_at(SourceLoc(self.source, self.start if offset is None else offset), message)

    def unexpected(self, stack: Stack, token: str, offset: int, previous_end: int) -> DiagnosticError:
        raise NotImplementedError

    def op_terminal(self, word: str) -> str | None:
        """If the word names an op with a declared syntax, the terminal that stands for it."""
        raise NotImplementedError

    def parse_fragment(self, text: str, rule: str) -> Any:
        """Parse other text in the middle of a reduction. Its errors point at the rule being reduced."""
        if self._fragments > _MAX_FRAGMENTS:
            raise self.error("the input is nested too deeply")
        saved = self.text, self.start, self.end
        self._fragments += 1
        try:
            self.text = text
            return self.parse(rule)
        except DiagnosticError as error:
            raise self.error(error.diagnostics[-1].message, saved[1]) from None
        finally:
            self.text, self.start, self.end = saved
            self._fragments -= 1

    def parse(self, rule: str) -> Any:
        text, states, rules, guesses = self.text, self._states, self._rules, self.tables.guesses
        first, last = self.tables.starts[rule]
        state, final = states[first], states[last]
        stack = [state]
        values: list[Any] = []
        offsets: list[int] = []
        kind: str | None = None  # Of the token that was read but not yet shifted.
        token: Any = None
        token_start = token_end = position = 0
        while True:
            action = state.forced
            if not action:
                if kind is None:
                    match = state.match(text, position)
                    kind = match.lastgroup
                    token_start, token_end = match.span(kind)
                    if kind in guesses:
                        token, token_end = self._guess(guesses[kind], match, token_start)
                        if token is _NO_GUESS:
                            kind, token, token_end = self._fine_token(state, token_start)
                    else:
                        token = match[kind]
                        if kind == "_":
                            kind = "'" + token if token else END
                        elif kind in _WORDS and "'" + token in state.actions:
                            kind = "'" + token
                        elif kind == "NAME" and "RESULTS" in state.actions:  # An op may end here.
                            kind = self.op_terminal(token) or kind
                action = state.actions.get(kind)
                if action is None:
                    if kind == END and state is final:
                        return values[-1]
                    if kind.startswith(SHORTCUT_PREFIX):  # The state that read it also serves other contexts.
                        kind, token, token_end = self._fine_token(state, token_start)
                        continue
                    if kind[0] == "'" and (terminal := self.op_terminal(token)) in state.actions:
                        kind = terminal
                        continue
                    raise self.unexpected(Stack(stack, values), text[token_start:token_end], token_start, position)
                if action >= 0:
                    state = states[action]
                    stack.append(state)
                    values.append(token)
                    offsets.append(token_start)
                    position, kind = token_end, None
                    if len(stack) > MAX_STACK:
                        raise self.error("the input is nested too deeply", token_start)
                    continue
            name, length, pick, reduce = rules[~action]
            if length == 1:
                stack.pop()
                if reduce is not None:
                    self.start, self.end = offsets[-1], position
                    values[-1] = reduce(self, values[-1]) if pick is None else reduce(self, *pick(values[-1:]))
            elif length:
                if reduce is not None:
                    self.start, self.end = offsets[-length], position
                    children = values[-length:]
                    values[-length] = reduce(self, *children) if pick is None else reduce(self, *pick(children))
                del stack[-length:], values[1 - length :], offsets[1 - length :]
            else:
                self.start = self.end = position
                offsets.append(position)
                values.append(reduce(self, *pick([])) if pick else reduce(self))
            state = states[stack[-1].actions[name]]
            stack.append(state)

    def _guess(self, rule: str, match: Any, start: int) -> tuple[Any, int]:
        """The value of a coarse token that ends in text to be read as `rule`, and where the token ends."""
        middle, end = match.span(match.lastindex + 1)
        text = self.text[middle:end]
        meaning = self._meanings[rule].get(text)
        if meaning is None:
            if " loc(" in text and "//" not in (before := text.partition(" loc(")[0]):
                text, end = before, middle + len(before)
            meaning = self._meaning(rule, text)
        if middle > start and meaning is not _NO_GUESS:
            return (self.text[start:middle], meaning, start), end
        return meaning, end

    def _meaning(self, rule: str, text: str) -> Any:
        known = self._meanings[rule]
        if text not in known:
            known[text] = _NO_GUESS  # While it is parsed, it is no token itself.
            with suppress(DiagnosticError):
                known[text] = self.parse_fragment(text, rule)
        return known[text]

    def _fine_token(self, state: State, start: int) -> tuple[str, str, int]:
        """The kind, text and end of the token that takes the place of a coarse one."""
        match = _states(self.tables, False)[state.number].match(self.text, start)
        kind, token = match.lastgroup, match[match.lastgroup]
        return ("'" + token if kind == "_" or "'" + token in state.actions else kind), token, match.end()
