"""Generated workloads. Each shape takes a size and gives functional IR that any pass can be run on."""

from __future__ import annotations

import random

FLOATS = "tensor<4xf32>"
VARIABLE = f"tensor<!tf_type.resource<{FLOATS}>>"
HOST = "/job:localhost/replica:0/task:0/device:"
ON_TPU = '_replication_info = "step", _xla_compile_device_type = "TPU"'


def _op(result: str, name: str, operands: dict[str, str], attributes: str = "", type: str = FLOATS) -> str:
    """`operands` has the type of each name."""
    call = f'"tf.{name}"({", ".join(operands)}) {{{attributes}}} : ({", ".join(operands.values())})'
    return f"{result} = {call} -> ({type})" if result else f"{call} -> ()"


def _unary(result: str, name: str, operand: str, attributes: str = "") -> str:
    return _op(result, name, {operand: FLOATS}, attributes)


def _function(
    name: str, lines: list[str], result: str, arguments: str = "", type: str = FLOATS, input: str = "%v0"
) -> str:
    body = "".join(f"  {line}\n" for line in [*lines, f"return {result} : {type}"])
    return f"func.func {name}({input}: {FLOATS}{arguments}) -> ({type}) {{\n{body}}}\n"


def _variables(count: int) -> str:
    return "".join(f", %w{i}: {VARIABLE} {{tf._resource_arg_unique_id = {i}}}" for i in range(count))


def _update(i: int, attributes: str = "") -> list[str]:
    """Makes `%v{i + 1}` of `%v{i}`, by way of the variable `%w{i}`."""
    return [
        _op(f"%old{i}", "ReadVariableOp", {f"%w{i}": VARIABLE}, attributes),
        _op(f"%v{i + 1}", "Mul", {f"%v{i}": FLOATS, f"%old{i}": FLOATS}, attributes),
        _op("", "AssignAddVariableOp", {f"%w{i}": VARIABLE, f"%v{i + 1}": FLOATS}, attributes),
    ]


def in_module(functions: str) -> str:
    """With the attributes that shape inference and the TPU passes ask for."""
    devices = ", ".join(f'"{HOST}{name}"' for name in ("CPU:0", "TPU:0", "TPU:1", "TPU_SYSTEM:0"))
    attributes = f"tf.devices = [{devices}], tf.versions = {{producer = 2474 : i32}}"
    if "tf_saved_model." in functions:
        attributes += ", tf_saved_model.semantics"
    return f"module attributes {{{attributes}}} {{\n{functions}}}\n"


def chain(size: int) -> str:
    return _function("@main", [_unary(f"%v{i + 1}", ("Sin", "Cos")[i % 2], f"%v{i}") for i in range(size)], f"%v{size}")


def fan_out(size: int) -> str:
    lines = [f'%a{i} = "tf.LeakyRelu"(%v0) {{alpha = {i}.5 : f32}} : ({FLOATS}) -> {FLOATS}' for i in range(size)]
    terms, types = ", ".join(f"%a{i}" for i in range(size)), ", ".join([FLOATS] * size)
    return _function("@main", [*lines, f'%sum = "tf.AddN"({terms}) : ({types}) -> {FLOATS}'], "%sum")


def many_functions(size: int) -> str:
    count = size // 4
    calls = [f'%v{i + 1} = "tf.LegacyCall"(%v{i}) {{f = @g{i}}} : ({FLOATS}) -> {FLOATS}' for i in range(count)]
    callees = [_function(f"private @g{i}", [_unary("%v1", "Sin", "%v0")], "%v1") for i in range(count)]
    return _function("@main", calls, f"%v{count}") + "".join(callees)


def many_variables(size: int) -> str:
    count = size // 3
    return _function("@main", [line for i in range(count) for line in _update(i)], f"%v{count}", _variables(count))


def many_devices(size: int) -> str:
    lines = [_unary(f"%v{i + 1}", "Sin", f"%v{i}", f'device = "{HOST}TPU:{i // 3 % 2}"') for i in range(size)]
    return _function("@main", lines, f"%v{size}")


def many_loops(size: int) -> str:
    """Loops in a row, each with its own condition and body, and all with one variable."""
    count, loops, callees = size // 8, [], []
    types, flag = f"{FLOATS}, {VARIABLE}", "tensor<i1>"
    for i in range(count):
        state = {f"%v{i}": FLOATS, "%w0": VARIABLE}
        loops.append(
            _op(f"%v{i + 1}, %r{i}", "While", state, f"cond = @c{i}, body = @b{i}, is_stateless = false", types)
        )
        test = _op("%go", "Test", {"%v0": FLOATS}, type=flag)
        for name, lines, results, type in ((f"c{i}", [test], "%go", flag), (f"b{i}", _update(0), "%v1, %w0", types)):
            callees.append(_function(f"private @{name}", lines, results, f", %w0: {VARIABLE}", type))
    return _function("@main", loops, f"%v{count}", _variables(1)) + "".join(callees)


def _call(result: str, name: str, callee: str, operands: dict[str, str]) -> str:
    return _op(result, name, operands, f'f = @{callee}, config = "", config_proto = "", executor_type = ""')


def call_chain(size: int) -> str:
    """Each function calls the next, and a shared one whose result it drops. Only the last has an effect."""
    count, state, variable = size // 4, {"%v0": FLOATS, "%w0": VARIABLE}, f", %w0: {VARIABLE}"
    functions = []
    for i in range(count):
        lines = [
            _call("%unused", "PartitionedCall", "shared", {"%v0": FLOATS}),
            _call("%v1", "PartitionedCall", f"g{i + 1}", state),
        ]
        functions.append(_function(f"private @g{i}" if i else "@main", lines, "%v1", variable))
    functions.append(_function(f"private @g{count}", _update(0), "%v1", variable))
    return "".join(functions) + _function("private @shared", [_unary("%v1", "Sin", "%v0")], "%v1")


def nested_calls(size: int) -> str:
    """Each function has work of its own before it calls the next."""
    count, functions = size // 4, []
    for i in range(count):
        lines = [_unary("%v1", "Sin", "%v0"), _call("%v2", "PartitionedCall", f"g{i + 1}", {"%v1": FLOATS})]
        functions.append(_function(f"private @g{i}" if i else "@main", lines, "%v2"))
    return "".join(functions) + _function(f"private @g{count}", [], "%v0")


def many_calls(size: int) -> str:
    """Calls in a row of one function, which is as long as they are many."""
    count = size // 2
    calls = [_call(f"%v{i + 1}", "PartitionedCall", "long", {f"%v{i}": FLOATS}) for i in range(count)]
    return _function("@main", calls, f"%v{count}") + chain(count).replace("@main", "private @long")


def many_branches(size: int) -> str:
    """Conditionals in a row, each with functions of its own."""
    count, lines, callees = size // 6, [], []
    for i in range(count):
        branches = f"then_branch = @Sin{i}, else_branch = @Cos{i}, is_stateless = true"
        lines.append(_op(f"%v{i + 1}", "If", {"%p": "tensor<i1>", f"%v{i}": FLOATS}, branches))
        callees += [_function(f"private @{name}{i}", [_unary("%v1", name, "%v0")], "%v1") for name in ("Sin", "Cos")]
    return _function("@main", lines, f"%v{count}", ", %p: tensor<i1>") + "".join(callees)


def layers(size: int) -> str:
    """Dense layers, each with weights of its own."""
    count, row, matrix, lines = size // 6, "tensor<1x32xf32>", "tensor<32x32xf32>", []
    for i in range(count):
        lines += [
            _op(f"%w{i}", "Const", {}, f"value = dense<{i}.5> : {matrix}", matrix),
            _op(f"%b{i}", "Const", {}, f"value = dense<{i}.25> : tensor<32xf32>", "tensor<32xf32>"),
            _op(f"%product{i}", "MatMul", {f"%v{i}": row, f"%w{i}": matrix}, type=row),
            _op(f"%sum{i}", "BiasAdd", {f"%product{i}": row, f"%b{i}": "tensor<32xf32>"}, type=row),
            _op(f"%active{i}", "Relu", {f"%sum{i}": row}, type=row),
            _op(f"%v{i + 1}", "AddV2", {f"%active{i}": row, f"%v{i}": row}, type=row),
        ]
    return _function("@main", lines, f"%v{count}").replace(FLOATS, row)


def _island(result: str, op: str, control: str = "") -> str:
    return f"{result} = tf_executor.island{f'({control})' if control else ''} wraps {op.partition(' = ')[2]}"


def _graph(nodes: list[str], fetched: str, arguments: str = "") -> str:
    lines = ["%result = tf_executor.graph {", *nodes, f"tf_executor.fetch {fetched} : {FLOATS}", "}"]
    return _function("@main", lines, "%result", arguments)


def many_switches(size: int) -> str:
    """Version 1 conditionals in a row, each with a predicate of its own. One branch also uses the graph's input."""
    count, nodes = size // 5, []
    for i in range(count):
        nodes += [
            f"%no{i}, %yes{i}, %s{i} = tf_executor.Switch %v{i}, %p{i} : {FLOATS}",
            _island(f"%shared{i}, %a{i}", _unary("%_", "Cos", "%v0")),
            _island(f"%left{i}, %b{i}", _op("%_", "Mul", {f"%no{i}": FLOATS, f"%shared{i}": FLOATS})),
            _island(f"%right{i}, %c{i}", _unary("%_", "Sin", f"%yes{i}")),
            f"%v{i + 1}, %taken{i}, %m{i} = tf_executor.Merge %left{i}, %right{i} : {FLOATS}",
        ]
    return _graph(nodes, f"%v{count}", "".join(f", %p{i}: tensor<i1>" for i in range(count)))


def nested_switches(size: int, *, computes_predicates: bool = False) -> str:
    """Each conditional lies in a branch of the one before."""
    count, switches, merges = size // 4, [], []
    for i in range(count):
        if computes_predicates:
            switches.append(_island(f"%p{i}, %t{i}", _op("%_", "Test", {f"%v{i}": FLOATS}, type="tensor<i1>")))
        switches += [
            f"%no{i}, %yes{i}, %s{i} = tf_executor.Switch %v{i}, %p{i} : {FLOATS}",
            _island(f"%v{i + 1}, %a{i}", _unary("%_", "Sin", f"%yes{i}")),
            _island(f"%left{i}, %b{i}", _unary("%_", "Cos", f"%no{i}")),
        ]
        inner = f"%out{i + 1}" if i + 1 < count else f"%v{count}"
        merges.append(f"%out{i}, %taken{i}, %m{i} = tf_executor.Merge %left{i}, {inner} : {FLOATS}")
    predicates = "" if computes_predicates else "".join(f", %p{i}: tensor<i1>" for i in range(count))
    return _graph([*switches, *merges[::-1]], "%out0", predicates)


def nested_deciders(size: int) -> str:
    """The same, but a branch need not be given the predicates of those inside it."""
    return nested_switches(size, computes_predicates=True)


def nested_frames(size: int) -> str:
    """Version 1 loops, each in the body of the one before."""
    count, starts, ends, flag = size // 8, [], [], "tensor<i1>"
    for i in range(count):
        starts += [
            f"%next{i}, %token{i}, %n{i} = tf_executor.NextIteration.Source : {FLOATS}",
            f'%in{i}, %e{i} = tf_executor.Enter %v{i} frame "loop{i}" : {FLOATS}',
            f"%now{i}, %taken{i}, %m{i} = tf_executor.Merge %in{i}, %next{i} : {FLOATS}",
            _island(f"%test{i}, %t{i}", _op("%_", "Test", {f"%now{i}": FLOATS}, type=flag)),
            f"%go{i}, %g{i} = tf_executor.LoopCond %test{i} : {flag}",
            f"%last{i}, %v{i + 1}, %s{i} = tf_executor.Switch %now{i}, %go{i} : {FLOATS}",
        ]
        inner = f"%out{i + 1}" if i + 1 < count else f"%v{count}"
        ends += [
            f"%out{i}, %x{i} = tf_executor.Exit %last{i} : {FLOATS}",
            f"tf_executor.NextIteration.Sink [%token{i}] {inner} : {FLOATS}",
        ]
    return _graph([*starts, *ends[::-1]], "%out0")


def many_references(size: int) -> str:
    """Version 1 variables, each read and then updated."""
    count, reference, lines = size // 4, "tensor<4x!tf_type.f32ref>", []
    for i in range(count):
        naming = f'container = "", shared_name = "w{i}", shape = #tf_type.shape<4>'
        lines += [
            _op(f"%w{i}", "VariableV2", {}, naming, reference),
            _op(f"%old{i}", "Identity", {f"%w{i}": reference}),
            _op(f"%new{i}", "AssignAdd", {f"%w{i}": reference, f"%v{i}": FLOATS}, "T = f32", reference),
            _op(f"%v{i + 1}", "Mul", {f"%old{i}": FLOATS, f"%new{i}": reference}),
        ]
    return _function("@main", lines, f"%v{count}")


def many_signatures(size: int) -> str:
    """Each signature updates a variable of its own, and one that they all share."""
    functions = []
    for i in range(size // 8):
        handles = [
            _op(f"%w{k}", "VarHandleOp", {}, f'container = "", shared_name = "{name}"', VARIABLE)
            for k, name in enumerate([f"own{i}", "shared"])
        ]
        body = "".join(f"  {line}\n" for line in [*handles, *_update(0), *_update(1), f"return %v2 : {FLOATS}"])
        functions.append(
            f'func.func @s{i}(%v0: {FLOATS} {{tf_saved_model.index_path = ["x"]}})'
            f' -> ({FLOATS} {{tf_saved_model.index_path = ["y"]}}) attributes {{'
            f'tf.entry_function = {{inputs = "x{i}:0", outputs = "y{i}:0"}}, tf_saved_model.exported_names = ["s{i}"]'
            f"}} {{\n{body}}}\n"
        )
    return "".join(functions)


def _replicated(lines: list[str], result: str, arguments: str = "") -> str:
    """`lines`, which start from `%v0`, as a TPU computation on two replicas."""
    start = [
        _op("", "TPUReplicateMetadata", {}, f"num_replicas = 2, allow_soft_placement = true, {ON_TPU}"),
        _op("%v0", "TPUReplicatedInput", {"%x": FLOATS, "%y": FLOATS}),
    ]
    end = _op("%out:2", "TPUReplicatedOutput", {result: FLOATS}, type=f"{FLOATS}, {FLOATS}")
    return _function("@main", [*start, *lines, end], "%out#0", f", %y: {FLOATS}{arguments}", input="%x")


def tpu_variables(size: int) -> str:
    count = size // 3
    return _replicated([line for i in range(count) for line in _update(i, ON_TPU)], f"%v{count}", _variables(count))


def tpu_and_host(size: int) -> str:
    """Every eighth op is compiled outside, on the host."""
    marks = [ON_TPU + f', _xla_outside_compilation = "{i}"' * (i % 8 == 4) for i in range(size)]
    return _replicated([_unary(f"%v{i + 1}", "Sin", f"%v{i}", mark) for i, mark in enumerate(marks)], f"%v{size}")


def many_clusters(size: int) -> str:
    """Clusters in one replicate, each of which uses a value of its own from outside."""
    count, outside, inside = size // 4, [], []
    for i in range(count):
        outside.append(_unary(f"%v{i + 1}", "Sin", f"%v{i}"))
        inside += [
            f'%c{i} = "tf_device.cluster"() ({{',
            _unary("%own", "Cos", f"%v{i}"),
            f"tf_device.return %own : {FLOATS}",
            f'}}) {{num_cores_per_replica = 1, topology = "", device_assignment = []}} : () -> {FLOATS}',
        ]
    replicate = ["tf_device.replicate {n = 2 : i32} {", *inside, "tf_device.return", "}"]
    return _function("@main", [*outside, *replicate], f"%v{count}")


def many_cluster_calls(size: int) -> str:
    """Outlined clusters in a row that share one function, which is as long as they are many."""
    count = size // 2
    attributes = "func = @long, num_cores_per_replica = 1, use_spmd_for_xla_partitioning = true"
    calls = [
        f'%v{i + 1} = "tf_device.cluster_func"(%v{i}) {{{attributes}}} : ({FLOATS}) -> {FLOATS}' for i in range(count)
    ]
    return _function("@main", calls, f"%v{count}") + chain(count).replace("@main", "private @long")


def weights(megabytes: int) -> str:
    """Hex constants of 4 MB of text each."""
    rng, type = random.Random(0), "tensor<500000xf32>"
    values = [f'dense<"0x{rng.randbytes(2_000_000).hex().upper()}"> : {type}' for _ in range(megabytes // 4)]
    return _function(
        "@main", [f'%c{i} = "tf.Const"() <{{value = {v}}}> : () -> {type}' for i, v in enumerate(values)], "%v0"
    )
