"""Write tfx_opt/dialects/tfl/ops/ops.tsv from the facts of TFLite's MLIR dialect.

python scripts/generate_tfl_ops.py tfl-op-facts.json
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path

from tfx_opt.dialects.op_table import Row
from tfx_opt.dialects.tfl.ops import constraints, table
from tfx_opt.ir import spec

ELEMENT_NAMES = {constraint.description: name for name, constraint in constraints.ELEMENT_SETS.items()}
SPECIAL_NAMES = {constraint.description: name for name, constraint in constraints.SPECIAL_TYPES.items()}
KIND_NAMES = {
    constraint.description.replace("mlir::TFL::LSTMKernelType::", ""): name
    for name, constraint in constraints.ATTRIBUTE_KINDS.items()
}
RENAMED_TRAITS = {
    "Commutative": spec.COMMUTATIVE,
    "NoMemoryEffect": spec.PURE,
    "RecursiveMemoryEffects": spec.ONLY_RUNS_OTHERS,
    "Terminator": spec.TERMINATOR,
}
# These say how the C++ class is put together, which the table holds in other ways or does not need.
CLASS_TRAITS = re.compile(r"SingleBlock.*|HasParent.*|.*Interface|FirstAttrDerivedResultType")


def short_form(wording: str) -> str:
    wording = wording.removeprefix("variadic of ")
    if wording in SPECIAL_NAMES:
        return SPECIAL_NAMES[wording]
    rank, elements, none = re.fullmatch(r"(\dD )?tensor of (.*) values( or none type)?", wording).groups("")
    names = rank + " ".join(ELEMENT_NAMES[element] for element in elements.split(" or ")) + (none and " none")
    assert constraints.type_constraint(names).description == wording
    return names


def port_row(port: Row) -> list[str]:
    return [(port["name"] or "values") + ("..." if port["arity"] == "variadic" else ""), short_form(port["must_be"])]


def runtime_types(ports: list[Row]) -> list[str]:
    return [short_form(port["runtime_must_be"]) if "runtime_must_be" in port else "*" for port in ports]


def attribute_row(attribute: Row) -> Row:
    row: Row = {"kind": KIND_NAMES[attribute["must_be"]]}
    if attribute.get("optional"):
        row["optional"] = 1
    if (default := attribute.get("default")) is not None:
        row["default"] = default if default.isupper() and default.isalpha() else json.loads(default)
    return row


def traits_of(name: str, facts: Row) -> list[str]:
    traits = [RENAMED_TRAITS.get(trait, trait) for trait in facts["traits"] if not CLASS_TRAITS.fullmatch(trait)]
    if "folder" not in facts["has"]:  # Folding a dequantize or a densify, say, would undo a model's compression.
        traits.append(spec.NO_CONSTANT_FOLD)
    if "stateful_operands" in facts or "random" in name or "multinomial" in name:  # Each copy would have its own state.
        traits.append(spec.CANNOT_DUPLICATE)
    return traits


def op_row(name: str, facts: Row) -> Row:
    optional = {
        "attrs": {attribute["name"]: attribute_row(attribute) for attribute in facts["attributes"]},
        "regions": facts.get("regions"),
        "traits": traits_of(name, facts),
    }
    ports = {"in": [port_row(port) for port in facts["operands"]], "out": [port_row(port) for port in facts["results"]]}
    return ports | {key: value for key, value in optional.items() if value}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facts", type=Path)
    ops = json.loads(parser.parse_args().facts.read_text())["ops"]
    rows = {name: op_row(name, facts) for name, facts in ops.items() if name.startswith("tfl.")}
    table.TABLE.write(rows)
    print(f"{len(rows)} ops")


if __name__ == "__main__":
    main()
