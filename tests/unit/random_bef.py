"""Seeded programs of `tfrt` kernels on i32, with calls, regions and errors, and what each should return."""

import random

import tfx_opt
from tfx_opt.formats.bef.decoder import decode
from tfx_opt.formats.bef.exporter import export_module
from tfx_opt.formats.input_file import InputFile

FAILED = None
"""What a model gives for an error."""


def to_bef(text, strip=False):
    return b"".join(export_module(tfx_opt.parse(text, allow_unregistered_dialect=True), strip))


def to_program(text, strip=False):
    return decode(InputFile(to_bef(text, strip)))


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def repeated(body, count, x, y):
    for _ in range(count):
        x, y = body(x, y)
    return x, y


def divided(x, y):
    if y == 0:
        return FAILED, FAILED
    quotient = abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)
    return wrap(quotient), x - quotient * y


def random_step(rng, names, x, y, callees, depth):
    """Lines that define `names` from `%x` and `%y`, and the same as a function of two numbers."""
    a, b = names
    kind = rng.choice(["add", "add", "constant", "div", *["call"] * bool(callees), *["repeat", "if"] * (depth < 2)])
    if kind == "add":
        return f"{a} = tfrt.add.i32 {x}, {y}\n{b} = tfrt.mul.i32 {x}, {y}", lambda x, y: (wrap(x + y), wrap(x * y))
    if kind == "constant":
        number = rng.choice([0, -1, 3, 7, -(2**31), 2**31 - 1])
        text = f"{a}_ = tfrt.add.i32 {x}, {y}\n{b}_ = tfrt.constant.i32 {number}\n"
        text += f'{a}, {b} = "tfrt_test.multi_arg_result"({a}_, {b}_) : (i32, i32) -> (i32, i32)'
        return text, lambda x, y: (wrap(x + y), number)
    if kind == "div":
        return f"{a}, {b} = tfrt.div.i32 {x}, {y}", divided
    if kind == "call":
        index = rng.randrange(len(callees))
        return f"{a}, {b} = tfrt.call @f{index}({x}, {y}) : (i32, i32) -> (i32, i32)", callees[index]
    (first, then), (second, otherwise) = [random_block(rng, [x, y], callees, depth + 1) for _ in range(2)]
    if kind == "repeat":
        count = rng.randrange(3)
        text = f"{a}_ = tfrt.constant.i32 {count}\n{a}, {b} = tfrt.repeat.i32 {a}_, {x}, {y} : i32, i32 {first}"
        return text, lambda x, y: repeated(then, count, x, y)
    text = f'{a}_ = "tfrt.lessequal.i32"({x}, {y}) : (i32, i32) -> i1\n'
    text += f"{a}, {b} = tfrt.if {a}_, {x}, {y} : (i32, i32) -> (i32, i32) {first} else {second}"
    return text, lambda x, y: then(x, y) if x <= y else otherwise(x, y)


def random_block(rng, arguments, callees, depth):
    names, lines, steps = list(arguments), [], []
    for number in range(rng.randint(1, 4)):
        x, y = rng.sample(range(len(names)), 2)
        names += [f"%a{depth}_{number}x", f"%b{depth}_{number}x"]
        text, step = random_step(rng, names[-2:], names[x], names[y], callees, depth)
        lines.append(text)
        steps.append((step, x, y))
    returned = [-1, rng.randrange(len(names))]

    def model(*values):
        values = list(values)
        for step, x, y in steps:
            values += [FAILED, FAILED] if FAILED in (values[x], values[y]) else step(values[x], values[y])
        return tuple([values[index] for index in returned])

    lines.append(f"tfrt.return {names[returned[0]]}, {names[returned[1]]} : i32, i32")
    return "{\n" + "\n".join(lines) + "\n}", model


def random_program(seed):
    """Its text, and what its last function, `@f2`, computes of two numbers."""
    rng, texts, models = random.Random(seed), [], []
    for index in range(3):
        body, model = random_block(rng, ["%x", "%y"], list(models), 0)
        texts.append(f"func.func @f{index}(%x: i32, %y: i32) -> (i32, i32) {body}")
        models.append(model)
    return "\n".join(texts), models[-1]
