import pytest

from tfx_opt import DiagnosticError, parse, run_pipeline

T = "tensor<4xf32>"


def doubling(depth):
    """Each function calls the next twice."""
    calls = [f"func.call @f{level + 1}() : () -> ()\n" * 2 for level in range(depth)]
    return parse("".join(f"func.func @f{level}() {{\n{body} return\n}}\n" for level, body in enumerate([*calls, ""])))


def test_copies_of_copies_end_with_one_use_each():
    module = doubling(5)
    run_pipeline(module, "tf-guarantee-all-funcs-one-use")
    callees = [call.attributes["callee"] for call in module.walk("func.call")]
    assert len(module.body.ops) == 63
    assert len(set(callees)) == len(callees) == 62


def test_an_exponential_number_of_copies_is_refused_before_any_is_made():
    module = doubling(60)
    with pytest.raises(DiagnosticError, match="over 5,000,000 new ops"):
        run_pipeline(module, "tf-guarantee-all-funcs-one-use")
    assert len(module.body.ops) == 61


def test_a_shared_callee_gives_its_sharding_unless_another_is_nearer():
    def sharding(value, core):
        return f'"tf.XlaSharding"({value}) {{_XlaSharding = "{{maximal device={core}}}"}} : ({T}) -> {T}'

    module = parse(f"""
    func.func @main(%x: {T}) {{
      %0:2 = "tf_device.cluster_func"(%x, %x, %x) {{func = @cluster, num_cores_per_replica = 4}}
        : ({T}, {T}, {T}) -> ({T}, {T})
      return
    }}
    func.func @cluster(%a: {T}, %b: {T}, %c: {T}) -> ({T}, {T}) {{
      %0 = func.call @shared(%a) : ({T}) -> {T}
      %1 = "tf.Identity"(%b) : ({T}) -> {T}
      %2 = {sharding("%1", 2)}
      %3 = func.call @shared(%b) : ({T}) -> {T}
      %4 = func.call @shared(%c) : ({T}) -> {T}
      return %0, %4 : {T}, {T}
    }}
    func.func @shared(%x: {T}) -> {T} {{
      %0 = "tf.Identity"(%x) : ({T}) -> {T}
      %1 = {sharding("%0", 1)}
      %2 = "tf.Identity"(%1) : ({T}) -> {T}
      return %2 : {T}
    }}""")
    run_pipeline(module, "tf-tpu-sharding-identification")
    (call,) = module.walk("tf_device.cluster_func")
    one, two = "{maximal device=1}", "{maximal device=2}"
    assert list(call.get_strs("input_sharding_configuration")) == [one, two, one]
    assert list(call.get_strs("output_sharding_configuration")) == [one, one]
