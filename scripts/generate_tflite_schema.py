#!/usr/bin/env python3
"""Write tfx_opt/formats/tflite/schema.json, and the list of Flex ops, from the facts about TFLite's ops.

Usage: generate_tflite_schema.py [path/to/tfl-op-facts.json]
"""

import json
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FACTS = ROOT.parent / "shared/upstream/tfl-op-facts.json"
OUTPUT = ROOT / "tfx_opt/formats/tflite/schema.json"
FLEX_OPS = ROOT / "tfx_opt/dialects/tfl/ops/flex_ops.txt"
KINDS = {"64-bit": "i64", "any type": "type"}


def attribute_kind(must_be: str) -> str:
    """What the type of its field leaves open about an attribute."""
    for start, kind in KINDS.items():
        if must_be.startswith(start):
            return kind
    return ""


def builtin(op: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `Builtin` in schema.py."""
    facts = op["builtin"]
    kinds = {attribute["name"]: attribute_kind(attribute["must_be"]) for attribute in op.get("attributes", [])}
    operands = op.get("operands", [])
    is_fixed = all(operand["arity"] == "single" for operand in operands)
    row = {
        "code": facts["name"],
        "options": facts.get("options"),
        "attributes": {name: kinds[name] for name in kinds if facts.get("fields", {}).get(name) == name},
        "derived": {name: index for name, (_, index) in op.get("derived", {}).items()},
        "intermediates": facts.get("intermediates"),
        "stateful": op.get("stateful_operands"),
        "operands": len(operands) if is_fixed else None,
        "weights": op.get("quantization", {}).get("affine", {}).get("operand"),
    }
    return {key: value for key, value in row.items() if value not in (None, {})}


def section(name: str, rows: dict[str, Any]) -> str:
    """One row on each line, so that a change shows as a small diff."""
    lines = [f"{json.dumps(key)}:{json.dumps(row, separators=(',', ':'))}" for key, row in rows.items()]
    return f'"{name}":{{\n' + ",\n".join(lines) + "\n}"


def main() -> None:
    facts = json.loads(Path(sys.argv[1] if len(sys.argv) > 1 else FACTS).read_text())
    schema = facts["schema"]
    sections = [section(name, schema[name]) for name in ("enums", "unions", "tables")]
    sections.append(section("builtins", {name: builtin(op) for name, op in facts["ops"].items() if "builtin" in op}))
    sections.append(section("versions", facts["versions"]))
    OUTPUT.write_text("{\n" + ",\n".join(sections) + "\n}\n")
    FLEX_OPS.write_text("".join(f"{name}\n" for name in facts["flex_ops"]))


if __name__ == "__main__":
    main()
