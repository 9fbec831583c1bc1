"""Write tfx_opt/dialects/tfl/ops/ops.tsv from the facts of TFLite's MLIR dialect.

python scripts/generate_tfl_ops.py tfl-op-facts.json
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path
from typing import Any

from tfx_opt.dialects.tfl.ops import constraints, table
from tfx_opt.ir import spec
from tfx_opt.ir.op_table import Row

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


def condition_rows(name: str, check: Row) -> list[list[Any]]:
    """What one of an op's checks becomes, in the terms of `verifiers/conditions.py`."""
    says, kind, operands = check["says"], check.get("kind"), check.get("operands", [])
    numbers = [int(number) for number in re.findall(r"\d+", says)]
    both_ways = name == "tfl.bidirectional_sequence_lstm"
    if says.startswith("mandatory operands"):  # TFLite's own test is always true, and hybrid cells would fail this.
        return []
    by_wording = {
        "x and output must have same element type or": [["product-element"]],
        "lhs and rhs of this op must have rank between": [["rank", index, *numbers] for index in operands],
        "input must have rank at most": [["rank", 0, 0, *numbers]],
        "input (with new_axis)": [["rank-with-new-axes", *numbers]],
        "output dimension count must be at most": [["size", 1, 0, 0, *numbers]],
        "the first dim size of the padding": [["size", 1, 0, 0, *numbers]],
        "boxes should have dim": [["size", 0, *numbers, *numbers[-1:]]],
        "the first operand should have a rank <= 2": [["size", 0, 1, 0, *numbers[-1:]]],
        "bias must has num of elements": [["bias-for-each", *operands, 3 if "transpose" in name else 4]],
        "the optional peephole weights": [["peepholes", [1, 9], *[[18, 26]] * both_ways]],
        "either projection weight": [["projections", 16, *[33] * both_ways]],
        "the cifg inputs": [["all-or-none", [1, 5, 12]]],
        "Operands should have valid shapes": [["add-shapes"]],
        "Operands do not have valid shapes": [["mul-shapes"] if name == "tfl.mul" else ["broadcasts", operands, 6]],
    }
    rules = next((rules for start, rules in by_wording.items() if says.startswith(start)), None)
    return [[says, *rule] for rule in rules or [rule_of_kind(kind, operands, check.get("results", []), numbers)]]


def rule_of_kind(kind: str, operands: list[int], results: list[int], numbers: list[int]) -> list[Any]:
    """`numbers` are those in the check's wording."""
    match kind:
        case "OperandHasRank" | "OperandIsNoneOrHasRank":
            return ["rank", *numbers, numbers[1]]
        case "OperandHasAtLeastRank" | "OperandHasRankAtLeast":
            return ["rank", *numbers, None]
        case "OperandHasRankAtMost" | "OperandIsNoneOrHasRankAtMost":
            return ["rank", numbers[0], 0, numbers[1]]
        case "OperandHasRankRange":
            return ["rank", *numbers]
        case "TransposeOperandHasEffectiveRankAtMost":
            return ["effective-rank", *numbers]
        case "OperandsHaveSameDims":
            return ["same-size", numbers[1], numbers[0], numbers[3], numbers[2]]
        case "NumElements":
            return ["count", *numbers]
        case "Operand0DOr1ElementTensor":
            return ["one-element", *operands]
        case "OperandRankEquals1DimOfOperand":
            return ["row-for-each-axis", *operands]
        case "OperandsHaveSameShapesOrBroadcastableShape":
            return ["broadcasts", operands, *numbers]
        case "same element or storage type" | "OperandsSameElementTypeConstraintBase":
            return ["stored-alike", operands, results]
        case "same element type":
            return ["same-element", operands, results]
    raise ValueError(f"no rule stands for the check '{kind}'")


def conditions(name: str, facts: Row, *, runtime: bool) -> list[list[Any]]:
    checks = [check for check in facts.get("checks", ()) if check.get("runtime", False) == runtime]
    rows = [row for check in checks for row in condition_rows(name, check)]
    if runtime and name == "tfl.conv_3d_transpose":
        # TFLite's converter measures this bias by the input's channels. A file need not, so it may still be read.
        rows += [[*row[:-1], 4] for row in conditions(name, facts, runtime=False) if row[1] == "bias-for-each"]
    return rows


def traits_of(name: str, facts: Row) -> list[str]:
    traits = [RENAMED_TRAITS.get(trait, trait) for trait in facts["traits"] if not CLASS_TRAITS.fullmatch(trait)]
    if "folder" not in facts["has"]:  # Folding a dequantize or a densify, say, would undo a model's compression.
        traits.append(spec.NO_CONSTANT_FOLD)
    if "stateful_operands" in facts or "random" in name or "multinomial" in name:  # Each copy would have its own state.
        traits.append(spec.CANNOT_DUPLICATE)
    if name.removeprefix("tfl.") == "while":  # Each of its regions becomes a subgraph, with constants of its own.
        traits.append(spec.HOLDS_CONSTANTS)
    if same_scale := facts.get("quantization", {}).get("same_scale"):
        traits.append(table.SAME_SCALE if same_scale is True else table.SAME_SCALE_BUT_UINT8)
    return traits


def quantization_row(facts: Row) -> Row:
    """Whether it has one scale is a trait, and the other facts repeat these."""
    kept = ("quantizable", "fixed_output", "coefficient", "bias", "dynamic_range")
    return {key: value for key, value in facts.get("quantization", {}).items() if key in kept}


def op_row(name: str, facts: Row) -> Row:
    optional = {
        "attrs": {attribute["name"]: attribute_row(attribute) for attribute in facts["attributes"]},
        "regions": facts.get("regions"),
        "traits": traits_of(name, facts),
        "checks": conditions(name, facts, runtime=False),
        "runtime_in": runtime_types(facts["operands"]),
        "runtime_out": runtime_types(facts["results"]),
        "runtime_checks": conditions(name, facts, runtime=True),
        "quantization": quantization_row(facts),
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
