"""Update tfx_opt/dialects/tf/ops/xla_ops.txt by asking TensorFlow's bridge which ops it keeps on a TPU.

    python scripts/generate_xla_ops.py REF/bin/python

REF is an environment with tensorflow-cpu==2.21.0. Each op goes alone into a cluster with no soft
placement. One that the bridge rewrites first, or that has no simple valid form, keeps its entry.
"""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path

import tfx_opt
from tfx_opt.dialects.tf.ops import table
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, VARIANT
from tfx_opt.ir import F32, I1, I32, I64, DiagnosticError, IntegerType, TensorType, Type
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, Port
from tfx_opt.ir.types import BF16, COMPLEX64

LIST = Path(table.__file__).with_name("xla_ops.txt")
ELEMENTS = [F32, I32, I64, I1, COMPLEX64, IntegerType(32, "ui"), IntegerType(64, "ui"), BF16, VARIANT, RESOURCE]
SAMPLES = {
    "float": "1.0 : f32", "bool": "false", "string": '"x"', "type": "f32", "shape": "#tf_type.shape<*>",
    "symbol": "@callee", "flat-symbol": "@callee", "tensor": "dense<1> : tensor<i32>", "layout": '"NHWC"',
    "floats": "[1.0 : f32]", "strings": '["x"]', "types": "[f32]", "list": "[]",
    "shapes": "[#tf_type.shape<*>]", "symbols": "[@callee]",
}  # fmt: skip
MODULE = """
module attributes {{tf.versions = {{producer = 2474 : i32}}, tf.devices = [{devices}]}} {{
  func.func @main({arguments}) -> ({results}) {{
    {assignment} "tf_device.cluster"() ({{
      {assignment} "{name}"({operands}) {{{attributes}}} : ({operand_types}) -> ({results})
      tf_device.return {returned}
    }}) {{num_cores_per_replica = 1, topology = "", device_assignment = []}} : () -> ({results})
    return {returned}
  }}
  func.func private @callee() {{
    return
  }}
}}
"""
DEVICES = ", ".join(f'"/job:a/replica:0/task:0/device:{type}:0"' for type in ("CPU", "TPU", "TPU_SYSTEM"))


def port_type(port: Port, preferred: Type) -> str | None:
    types = [TensorType(None, element) for element in (preferred, *ELEMENTS)]
    return next((str(type) for type in types if port.constraint.accepts(type)), None)


def required_attributes(name: str, list_length: int) -> Iterator[str]:
    spec = spec_for(name)
    for attribute, facts in table.facts_of(name).get("attrs", {}).items():
        if "optional" in facts:
            continue
        if "of" in facts:
            yield f'{attribute} = "{facts["of"][0]}"'
        elif facts["kind"] == "ints":
            yield f"{attribute} = {[1] * list_length}"
        else:
            yield f"{attribute} = {SAMPLES.get(facts['kind'], max(facts.get('min', 1), 1))}"
    for sizes, ports in ((OPERAND_SEGMENTS, spec.operands), (RESULT_SEGMENTS, spec.results)):
        if sizes in spec.attributes:
            yield f"{sizes} = array<i32: {', '.join('1' for _ in ports)}>"


def probe_for(name: str) -> str | None:
    """A module that verifies and has the op in a cluster, if one of a few guesses gives that."""
    spec = spec_for(name)
    for preferred, list_length in ((F32, 4), (F32, 5), (I32, 4), (I64, 4), (COMPLEX64, 4)):
        operands = [port_type(port, preferred) for port in spec.operands]
        results = [port_type(port, preferred) for port in spec.results]
        if None in operands or None in results:
            return None
        names, result_types = [f"%r{index}" for index in range(len(results))], ", ".join(map(str, results))
        text = MODULE.format(
            devices=DEVICES,
            name=name,
            arguments=", ".join(f"%a{index}: {type}" for index, type in enumerate(operands)),
            operands=", ".join(f"%a{index}" for index in range(len(operands))),
            operand_types=", ".join(map(str, operands)),
            attributes=", ".join(required_attributes(name, list_length)),
            results=result_types,
            assignment=f"{', '.join(names)} =" if names else "",
            returned=f"{', '.join(names)} : {result_types}" if names else "",
        )
        try:
            tfx_opt.parse(text)
        except DiagnosticError:
            continue
        return text
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="a Python that has TensorFlow")
    rows = LIST.with_name("ops.tsv").read_text().splitlines()
    names = [name for row in rows if spec_for(name := f"tf.{row.split()[0]}").registered]
    probes = {name: text for name in names if (text := probe_for(name))}
    command = [parser.parse_args().python, str(Path(__file__).with_name("reference-opt"))]
    answers = subprocess.run(
        [*command, "tf-replicated-clustering-bridge-v2", "-"],
        input="// -----\n".join(probes.values()),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    ).stdout.split("// -----\n")
    compilable, decided = set(LIST.read_text().split()), 0
    for name, answer in zip(probes, answers, strict=True):
        outlined = answer.partition("func.func private @")[2]
        if f"'{name}' op isn't compilable" in answer:
            compilable.discard(name.removeprefix("tf."))
        elif "error" not in answer and "tf_device.cluster_func" in answer and f'"{name}"(' in outlined:
            compilable.add(name.removeprefix("tf."))
        else:
            continue
        decided += 1
    LIST.write_text("".join(f"{name}\n" for name in sorted(compilable)))
    print(f"The bridge decided {decided} of {len(names)} ops; {len(compilable)} are compilable.")


if __name__ == "__main__":
    main()
