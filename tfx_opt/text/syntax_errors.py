"""Says what the parser wanted when it met a token that it could not use."""

from __future__ import annotations

import re

from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.dialect import dialect_named, spec_for
from tfx_opt.text.hooks import RULE_MODULES
from tfx_opt.text.lalr import Parser, State
from tfx_opt.text.tables import SHORTCUT_PREFIX, literal_key

# If a state accepts one of these symbols, that is the best short account of what it wants.
_SUMMARIES = {
    "RESULTS": "operation name in quotes",
    "attribute": "attribute value",
    "simple_type": "type",
    "literal": "element literal of primitive type",
    "plain_location": "location instance",
    "key": "attribute name",
    "generic_op": "operation name in quotes",
}
_TERMINALS = {
    "VALUE": "SSA operand",
    "SYMBOL": "valid '@'-identifier for symbol name",
    "BLOCK_NAME": "block name",
    "NATURAL": "integer",
    "$END": "end of input",
}


def explain_unexpected(parser: Parser, state: State, token: str, offset: int, previous_end: int) -> DiagnosticError:
    if token == '"':
        return parser.error("expected '\"' in string literal", offset)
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
    return parser.error(f"expected {_wanted(state)}, but found {found}", previous_end if is_later_line else offset)


def _wanted(state: State) -> str:
    if summary := next((text for symbol, text in _SUMMARIES.items() if symbol in state.actions), None):
        return summary
    literals = sorted(f"{symbol}'" for symbol in state.actions if symbol.startswith("'"))
    terminals = [s for s in state.actions if s.isupper() and s[0] != "'" and not s.startswith(SHORTCUT_PREFIX)]
    names = sorted(_TERMINALS.get(name, name.lower().replace("_", " ")) for name in terminals)
    *others, last = literals + names or [_TERMINALS["$END"]]
    return f"{', '.join(others[:8])} or {last}" if others else last


def _unknown_custom_op(parser: Parser, name: str, offset: int) -> DiagnosticError:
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
