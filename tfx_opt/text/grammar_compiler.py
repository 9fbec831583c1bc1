"""Has Lark compile the grammar to LALR(1) tables, and flattens them into the text that `tables.py` reads."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from itertools import pairwise
from logging.handlers import BufferingHandler
from sys import maxsize
from typing import Any

from lark import GrammarError, Lark, logger
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from tfx_opt.text.tables import FORMAT_PREFIX, SHORTCUT_PREFIX, AmbiguousGrammar, literal_key

_OTHER_STARTS = ["file", "attribute", "type"]


def compile_grammar(grammar: str, known_conflicts: Sequence[str] | None = None) -> str:
    """With `known_conflicts`, any other conflict raises `AmbiguousGrammar`. Lark settles each by shifting."""
    guesses = {found[0]: found[1].lower() for found in re.finditer(rf"\b{SHORTCUT_PREFIX}\w*?AS_(\w+)", grammar)}
    lark, conflicts = _analyse(grammar, _OTHER_STARTS + sorted(set(guesses.values())))
    if known_conflicts is not None and (new := [each for each in conflicts if each not in known_conflicts]):
        raise AmbiguousGrammar(new[0])
    table = lark.parser.parser.parser.parse_table
    literals = {t.name: literal_key(t.pattern.value) for t in lark.terminals if t.pattern.type == "str"}
    patterns = sorted((t for t in lark.terminals if t.name not in literals), key=lambda t: (-t.priority, t.name))
    rule_numbers = {rule: number for number, rule in enumerate(lark.rules)}
    numbers = _number_states(table)
    lookaheads: dict[str, int] = {}  # Many states reduce on the same long list of symbols, so each list has a number.

    def state_row(state: int) -> str:
        actions = {
            literals.get(symbol, str(symbol)): numbers[target] if action is Shift else ~rule_numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        choices = set(actions.values())
        if len(choices) == 1 and min(choices) < 0:  # A state with one way on takes it without reading ahead.
            return str(min(choices))
        cells = [f"{symbol}\t{action}" for symbol, action in sorted(actions.items()) if action >= 0]
        for reduction in sorted(choice for choice in choices if choice < 0):
            symbols = "\t".join(sorted(symbol for symbol, action in actions.items() if action == reduction))
            cells.append(f"{lookaheads.setdefault(symbols, len(lookaheads))}\t{reduction}")
        return "\t".join(["0", *cells])

    starts, ends = table.start_states, table.end_states
    sections = {
        "states": [state_row(state) for state in numbers],
        "lookaheads": list(lookaheads),
        "rules": [_rule_row(rule) for rule in lark.rules],
        "patterns": [f"{each.name}\t" + each.pattern.to_regexp().replace("\n", r"\n") for each in patterns],
        "starts": [f"{name}\t{numbers[starts[name]]}\t{numbers[ends[name]]}" for name in sorted(starts)],
        "guesses": [f"{terminal}\t{rule}" for terminal, rule in guesses.items()],
        "formats": re.findall(rf"^%declare ({FORMAT_PREFIX}\w+)", grammar, re.MULTILINE),
        "conflicts": conflicts,
    }
    return "\n\n".join("\n".join([title, *rows]) for title, rows in sections.items())


def _analyse(grammar: str, starts: list[str]) -> tuple[Any, list[str]]:
    """Lark's parser, and its shift/reduce conflicts, which it reports only to its log."""
    log, saved = BufferingHandler(maxsize), (logger.level, logger.handlers, logger.propagate)
    logger.handlers, logger.propagate = [log], False
    logger.setLevel(logging.DEBUG)
    try:
        lark: Any = Lark(grammar, parser="lalr", lexer="basic", start=starts)
    except GrammarError as error:
        raise AmbiguousGrammar(" ".join(str(error).split("\n\n")[0].split())) from None
    finally:
        level, logger.handlers, logger.propagate = saved
        logger.setLevel(level)
    words = {t.name: f"'{t.pattern.value}'" for t in lark.terminals if t.pattern.type == "str"}
    records: list[Any] = log.buffer
    conflicts = set()
    for first, second in pairwise(records):
        if first.msg.startswith("Shift/Reduce"):
            (terminal,), (rule,) = first.args, second.args
            symbols = " ".join(words.get(symbol.name, symbol.name) for symbol in rule.expansion)
            symbols = re.sub(rf"{FORMAT_PREFIX}\w+", "OP_NAME", symbols, flags=re.IGNORECASE)
            conflicts.add(f"{words.get(terminal, terminal)} may continue or follow `{rule.origin.name}: {symbols}`")
    return lark, sorted(conflicts)


def _number_states(table: Any) -> dict[int, int]:
    """Lark's numbers differ from run to run. These do not, so that a wheel is reproducible."""
    order = [table.start_states[name] for name in sorted(table.start_states)]
    numbers = {state: number for number, state in enumerate(order)}
    for state in order:
        for _, (action, target) in sorted(table.states[state].items()):
            if action is Shift and target not in numbers:
                numbers[target] = len(order)
                order.append(target)
    return numbers


def _rule_row(rule: Rule) -> str:
    """What Lark's tree builder would do with the rule's children, as a list of positions."""
    keep_tokens = rule.options.keep_all_tokens
    symbols = iter(enumerate(rule.expansion))
    picks, spliced = [], []
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            picks.append("-1")
            continue
        position, symbol = next(symbols)
        if keep_tokens or not getattr(symbol, "filter_out", False):
            picks.append(str(position))
            if not symbol.is_term and symbol.name.startswith("_"):
                spliced.append(str(position))
    return f"{rule.origin.name}\t{len(rule.expansion)}\t{rule.alias or ''}\t{' '.join(picks)}\t{' '.join(spliced)}"
