"""Lifting and decomposition keep results and the final values of variables."""

import itertools
import random
import re

import pytest
from random_graphs import check_on_random_graphs, random_graph

from tfx_opt import parse
from tfx_opt.dialects.tf.rules.decomposition import decompositions
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_ops
from tfx_opt.interpreter.check import check_pipeline
from tfx_opt.ir import Builder
from tfx_opt.ir.dialect import spec_for

DECOMPOSE_AND_LIFT = "tf-device-decompose-resource-ops-in-cluster,tf-resource-op-lifting"


def in_one_cluster(text):
    """The module, with all that `@main` does but open variables moved into a cluster."""
    module = parse(text)
    main = next(function for function in module.body.ops if function.symbol == "main")
    ops = [op for op in main.body.without_terminator() if op.name != "tf.VarHandleOp"]
    return module, wrap_ops(Builder.before(main.body.terminator), CLUSTER, ops)


def with_partitioned_calls(text):
    """Variables are not lifted out of a `func.call`."""
    call = r'"tf.StatefulPartitionedCall"\1 {config = "", config_proto = "", executor_type = "", f ='
    return re.sub(r'"func.call"(\(.*?\)) \{callee =', call, text)


def uses_variables(op):
    return any("resource" in str(type) for inner in op.walk() for type in inner.operand_types)


@pytest.mark.parametrize("flavour", ["functional", "region"])
@pytest.mark.parametrize("seed", range(8))
def test_lifting_leaves_no_variable_in_the_cluster(flavour, seed):
    module, cluster = in_one_cluster(with_partitioned_calls(random_graph(seed, flavour)))
    assert check_pipeline(module, DECOMPOSE_AND_LIFT)["main"].is_complete
    assert not uses_variables(cluster)


@pytest.mark.parametrize("flavour", ["functional", "region", "clustered"])
@pytest.mark.parametrize("seed", range(8))
def test_lifting_around_ops_that_are_not_decomposed(flavour, seed):
    module, _ = in_one_cluster(random_graph(seed, flavour))
    assert check_pipeline(module, "tf-resource-op-lifting")["main"].is_complete


@pytest.mark.parametrize("flavour", ["functional", "region"])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pipeline", [DECOMPOSE_AND_LIFT, "tf-dialect-to-executor-v2"])
def test_two_handles_to_one_variable(pipeline, flavour, seed):
    module, cluster = in_one_cluster(random_graph(seed, flavour))
    main = cluster.parent
    (handle,) = main.walk("tf.VarHandleOp")
    twin = Builder.after(handle).insert(handle.clone())
    main.arguments[-1].replace_uses(random.Random(seed).choice([handle, twin]).result)
    assert check_pipeline(module, pipeline)["main"].is_complete


def test_lifting_several_clusters():
    check_on_random_graphs(DECOMPOSE_AND_LIFT, "clustered")


@pytest.mark.parametrize("flavour", ["functional", "region"])
def test_lifting_to_main(flavour):
    check_on_random_graphs("tf-device-decompose-resource-ops,tf-resource-op-lifting-for-main-function", flavour)


def updates():
    for name in decompositions.names():
        if name.startswith(("tf.ResourceApply", "tf.Assign")):
            flags = [flag for flag in spec_for(name).attributes if flag in ("use_nesterov", "multiply_linear_by_lr")]
            for values in itertools.product(["false", "true"], repeat=len(flags)):
                yield name, ", ".join(f"{flag} = {value}" for flag, value in zip(flags, values))


@pytest.mark.parametrize(("name", "attributes"), list(updates()))
def test_decomposed_updates_agree_with_their_kernels(name, attributes):
    rng, lines, types = random.Random(name), [], []
    vector, handle = "tensor<3xf32>", "tensor<!tf_type.resource<tensor<3xf32>>>"
    for index, port in enumerate(spec_for(name).operands):
        is_variable = port.effects != ()
        low, high = {"lr_power": (-0.7, -0.4), "mg": (0.01, 0.1), "l1": (0.01, 0.1)}.get(port.name, (0.3, 0.9))
        numbers = [round(rng.uniform(low, high), 3) for _ in range(3)]
        type, value = (
            (vector, numbers) if is_variable or port.name in ("grad", "delta", "value") else ("tensor<f32>", numbers[0])
        )
        lines.append(
            f'%{"c" if is_variable else "a"}{index} = "tf.Const"() {{value = dense<{value}> : {type}}} : () -> {type}'
        )
        if is_variable:
            lines.append(f'%a{index} = "tf.VarHandleOp"() {{shared_name = "{port.name}"}} : () -> {handle}')
            lines.append(f'"tf.AssignVariableOp"(%a{index}, %c{index}) : ({handle}, {vector}) -> ()')
        types.append(handle if is_variable else type)
    operands = ", ".join(f"%a{index}" for index in range(len(types)))
    lines.append(f'"{name}"({operands}) {{{attributes}}} : ({", ".join(types)}) -> ()')
    module = parse("\n".join(["func.func @main() {", *lines, "return", "}"]))
    assert check_pipeline(module, "tf-device-decompose-resource-ops")["main"].is_complete
    assert not list(module.walk(name))
