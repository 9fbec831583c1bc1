"""Says what the parser wanted when it met a token that it could not use."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.dialect import dialect_named, spec_for
from tfx_opt.text.hooks import RULE_MODULES
from tfx_opt.text.lalr import Stack, State
from tfx_opt.text.tables import SHORTCUT_PREFIX, literal_key

if TYPE_CHECKING:
    from tfx_opt.text.assembly.syntax import Syntax
    from tfx_opt.text.reader import Reader

# If a state accepts one of these symbols, that is the best short account of what it wants.
_SUMMARIES = {
    "RESULTS": "operation name in quotes",
    "attribute": "attribute value",
    "simple_type": "type",
    "keyword": "valid keyword",
    "literal": "element literal of primitive type",
    "plain_location": "location instance",
    "key": "attribute name",
    "generic_op": "operation name in quotes",
}
_IN_CUSTOM_OPS = {"type": "non-function type", "'->'": "'->' in function type"}
_TERMINALS = {
    "VALUE": "SSA operand",
    "SYMBOL": "valid '@'-identifier for symbol name",
    "BLOCK_NAME": "block name",
    "NATURAL": "integer",
    "INTEGER": "integer value",
    "$END": "end of input",
}


def explain_unexpected(parser: Reader, stack: Stack, token: str, offset: int, previous_end: int) -> DiagnosticError:
    state = stack.states[-1]
    if token == '"':
        if not (string := re.compile(parser.tables.patterns["STRING"]).match(parser.text, offset)):
            return parser.error("expected '\"' in string literal", offset)
        token = string[0]
    if token == "\x1b":
        error = parser.error("the input holds a terminal's colour codes", offset)
        return error.hint("save the IR with -o or a redirect, rather than from a coloured log")
    if ("op" in state.actions or "RESULTS" in state.actions) and re.fullmatch(r"[A-Za-z_][\w$.]*", token):
        return _unknown_custom_op(parser, token, offset)
    if not token and literal_key("}") in state.actions:
        return parser.error("expected '}' before the end of the input", previous_end)
    found = f"{token[:30]!r}" if token else "the end of the input"
    # What is missing at the end of a line belongs to that line, not to the next.
    is_later_line = "\n" in parser.text[previous_end:offset] and "RESULTS" not in state.actions
    place = previous_end if is_later_line else offset
    if "OPAQUE_TEXT" in state.actions:
        for opener, closer in ("<>", "()", "[]", "{}"):
            if literal_key(closer) in state.actions:
                problem = f"unbalanced '{opener}' character in pretty dialect name"
                return parser.error(f"{problem}: expected '{closer}', but found {found}", place)
    syntax, states = _declared_op(parser, stack)
    if syntax is None:
        return parser.error(f"expected {_wanted(state)}, but found {found}", place)
    wanted = _IN_CUSTOM_OPS.get(_wanted(state), _wanted(state))
    messages = [f"expected {wanted}, but found {found}", *_complaints(syntax, states)]
    return parser.custom_error(syntax.spec.name, *messages, offset=place)


def _declared_op(parser: Reader, stack: Stack) -> tuple[Syntax | None, list[State]]:
    """The syntax of the op that is being read, if it is a declared one, and the states that are inside that op."""
    start = max([index for index, state in enumerate(stack.states) if "op" in state.actions], default=len(stack.values))
    if start == len(stack.values) or "RESULTS" in stack.states[-1].actions:
        return None, []
    head = stack.values[start]
    return parser.syntaxes.get(head) if isinstance(head, str) else None, stack.states[start + 1 :]


def _complaints(syntax: Syntax, states: list[State]) -> list[str]:
    """What the element that is being read has to add."""
    for state, following in zip(states, [*states[1:], None]):
        for element in syntax.leaves:
            end = state.actions.get(element.rule)
            is_unfinished = end is not None and (following is None or following.number != end)
            if is_unfinished and (complaint := element.complaint(has_begun=following is not None)):
                return [complaint]
    return []


def _wanted(state: State) -> str:
    if summary := next((text for symbol, text in _SUMMARIES.items() if symbol in state.actions), None):
        return summary
    literals = sorted(f"{symbol}'" for symbol in state.actions if symbol.startswith("'"))
    terminals = [s for s in state.actions if s.isupper() and s[0] != "'" and not s.startswith(SHORTCUT_PREFIX)]
    names = sorted(_TERMINALS.get(name, name.lower().replace("_", " ")) for name in terminals)
    *others, last = literals + names or [_TERMINALS["$END"]]
    return f"{', '.join(others[:8])} or {last}" if others else last


def _unknown_custom_op(parser: Reader, name: str, offset: int) -> DiagnosticError:
    dialect, dot, _ = name.partition(".")
    error = parser.error(f"custom op '{name}' is unknown", offset)
    is_all_generic = getattr(RULE_MODULES.get(dialect), "HAS_ONLY_GENERIC_OPS", False)
    if is_all_generic or (dot and spec_for(name).registered and dialect not in RULE_MODULES):
        subject = f"{dialect} ops are" if is_all_generic else "this op is"
        return error.hint(f'{subject} written in generic form, with the name in quotes: "{name}"(...)')
    if dot and not dialect_named(dialect).closed:
        return error.hint(
            f"tfx-opt reads this op of the '{dialect}' dialect only in generic form; "
            "print the file with --mlir-print-op-generic in the tool that wrote it"
        )
    return error
