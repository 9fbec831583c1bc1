"""Convert seeded loops, branches and tensor lists, and run the files in TFLite's interpreter.

    TF_VENV/bin/python scripts/check_lite_control_flow.py [--count N]

The loops and branches exchange, repeat and grow their values, which TFLite's kernels get wrong unless they are
guarded. Needs tensorflow-cpu==2.21.0. Exits with 1 if a file gives other results than its program.
"""

import argparse
import random
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from case_comparison import Runtime  # It also puts the tests on the path.
from compare_legalized import run_in_tflite
from list_programs import ListProgram

import tfx_opt

COUNT = "tensor<i32>"
CONSTANTS = f"""
    %zero = "tf.Const"() {{value = dense<0> : {COUNT}}} : () -> {COUNT}
    %one = "tf.Const"() {{value = dense<1> : {COUNT}}} : () -> {COUNT}
    %next = "tf.Sub"(%n, %one) : ({COUNT}, {COUNT}) -> {COUNT}
    %more = "tf.Greater"(%n, %zero) : ({COUNT}, {COUNT}) -> tensor<i1>
"""


class Shuffle:
    """A loop or a branch on a count and a few vectors."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_loop = self.random.random() < 0.5
        self.is_dynamic = self.random.random() < 0.6
        self.type = "tensor<?xf32>" if self.is_dynamic else "tensor<2xf32>"
        self.names = [f"%x{index}" for index in range(self.random.randint(1, 5))]
        self.types = ", ".join([COUNT, *[self.type for _ in self.names]])

    def function(self, name, results, body):
        arguments = ", ".join([f"%n: {COUNT}", *[f"{name}: {self.type}" for name in self.names]])
        return f"func.func {name}({arguments}) -> ({results}) {{ {CONSTANTS} {body} }}\n"

    def some_of(self, values):
        return ", ".join(self.random.choices(values, k=len(self.names)))

    def step(self, name):
        values, lines, type = list(self.names), [], self.type
        for index in range(self.random.randrange(3)):
            x, y = self.random.choices(values, k=2)
            if self.is_dynamic and self.random.random() < 0.5:
                lines.append(f'%y{index} = "tf.ConcatV2"({x}, {y}, %zero) : ({type}, {type}, {COUNT}) -> {type}')
            elif self.random.random() < 0.3:
                lines.append(f'%y{index} = "tf.Const"() {{value = dense<{index}.5> : tensor<2xf32>}} : () -> {type}')
            else:
                lines.append(f'%y{index} = "tf.Cos"({x}) : ({type}) -> {type}')
            values.append(f"%y{index}")
        lines.append(f'%size = "tf.Size"({self.random.choice(values)}) : ({type}) -> {COUNT}')
        count = "%next" if self.is_loop else self.random.choice(["%next", "%size"])
        lines.append(f"return {count}, {self.some_of(values)} : {self.types}")
        return self.function(f"private {name}", self.types, "\n".join(lines))

    def text(self):
        operands, types = f"%n, {self.some_of(self.names)}", self.types
        if self.is_loop:
            other = self.function("private @other", "tensor<i1>", "return %more : tensor<i1>")
            op = f'"tf.While"({operands}) {{cond = @other, body = @step, is_stateless = true, shape_invariant}}'
        else:
            other, types = self.step("@other"), f"tensor<i1>, {types}"
            op = f'"tf.If"(%more, {operands}) {{then_branch = @step, else_branch = @other, is_stateless = true}}'
        results = ", ".join([f"%result{index}" for index in range(len(self.names) + 1)])
        body = f"{results} = {op} : ({types}) -> ({self.types})\nreturn {results} : {self.types}"
        return self.function("@main", self.types, body) + self.step("@step") + other

    def calls(self, numbers):
        for count in (0, 1, 4):
            sizes = [self.random.randint(1, 3) if self.is_dynamic else 2 for _ in self.names]
            yield [np.array(count, np.int32), *[numbers.random(size, np.float32) for size in sizes]]


def programs(count):
    numbers = np.random.default_rng(0)
    for seed in range(count):
        shuffle = Shuffle(seed)
        yield f"shuffle {seed}", shuffle.text(), list(shuffle.calls(numbers))
    for seed in range(count // 5):
        yield f"list {seed}", ListProgram(seed, "?" if seed % 2 else 3).text(), [[numbers.random((3, 2), np.float32)]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=100, help="how many loops and branches; a fifth as many lists")
    warnings.simplefilter("ignore")
    runtime, verdicts = Runtime(run_in_tflite), []
    with tempfile.TemporaryDirectory() as folder:
        source, converted = Path(folder, "program.mlir"), Path(folder, "program.tflite")
        for name, text, calls in programs(parser.parse_args().count):
            source.write_text(f"module attributes {{tf.versions = {{producer = 2474 : i32}}}} {{\n{text}\n}}")
            tfx_opt.convert(source, converted)
            module, model = tfx_opt.parse(text), converted.read_bytes()
            faults = [runtime.fault(model, call, tfx_opt.run(module, call).results) for call in calls]
            if fault := next(filter(None, faults), None):
                print(f"{name}: {fault}")
            verdicts.append(fault is None)
    runtime.close()
    print(f"{sum(verdicts)} of {len(verdicts)} programs agree")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
