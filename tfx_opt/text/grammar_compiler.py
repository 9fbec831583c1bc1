"""Has Lark compile the grammar to LALR(1) tables, and flattens them into plain data for `lalr.py`."""

from __future__ import annotations

import marshal
import re
from typing import Any

from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from tfx_opt.text.tables import END, SHORTCUT_PREFIX, RuleRow, Tables, literal_key

_OTHER_STARTS = ["file", "attribute", "type"]


def compile_grammar(grammar: str) -> Tables:
    guesses = {found[0]: found[1].lower() for found in re.finditer(rf"\b{SHORTCUT_PREFIX}\w*?AS_(\w+)", grammar)}
    lark: Any = Lark(grammar, parser="lalr", lexer="basic", start=_OTHER_STARTS + sorted(set(guesses.values())))
    table = lark.parser.parser.parser.parse_table
    literals = {t.name: literal_key(t.pattern.value) for t in lark.terminals if t.pattern.type == "str"}
    patterns = sorted((t for t in lark.terminals if t.name not in literals), key=lambda t: (-t.priority, t.name))
    rule_numbers = {rule: number for number, rule in enumerate(lark.rules)}

    def state_row(state: int) -> bytes:
        actions = {
            literals.get(symbol, str(symbol)): target if action is Shift else ~rule_numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        choices = set(actions.values())
        # A state with one way on takes it without reading ahead.
        forced = min(choices) if len(choices) == 1 and min(choices) < 0 else 0
        return marshal.dumps((forced, {} if forced else actions))

    assert END not in literals
    return Tables(
        states=[state_row(state) for state in range(len(table.states))],
        rules=[_rule_row(rule) for rule in lark.rules],
        patterns={str(terminal.name): terminal.pattern.to_regexp() for terminal in patterns},
        starts={start: (table.start_states[start], table.end_states[start]) for start in table.start_states},
        guesses=guesses,
    )


def _rule_row(rule: Rule) -> RuleRow:
    """What Lark's tree builder would do with the rule's children, as a list of positions."""
    keep_tokens = rule.options.keep_all_tokens
    symbols = iter(enumerate(rule.expansion))
    picks, spliced = [], []
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            picks.append(-1)
            continue
        position, symbol = next(symbols)
        if keep_tokens or not getattr(symbol, "filter_out", False):
            picks.append(position)
            if not symbol.is_term and symbol.name.startswith("_"):
                spliced.append(position)
    return str(rule.origin.name), len(rule.expansion), str(rule.alias or ""), picks, spliced
