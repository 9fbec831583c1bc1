"""Modules for the tests of the viewer."""

EXECUTOR = """
func.func @f(%x: tensor<2x3xf32>) -> tensor<2x3xf32> attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %y = tf_executor.graph {
    %k:2 = tf_executor.island wraps "tf.Const"() {value = dense<[[-2.0, 0.0, 0.0], [0.0, 1.0, 6.0]]> : T}
      : () -> T loc("k")
    %a:2 = tf_executor.island wraps "tf.Mul"(%x, %x) : (T, T) -> T loc("layer/square")
    %b:2 = tf_executor.island wraps "tf.AddV2"(%a#0, %k#0) : (T, T) -> T loc("layer/shift")
    %c:2 = tf_executor.island wraps "tf.Relu"(%b#0) : (T) -> T loc("layer/clip")
    %n:2 = tf_executor.island wraps "tf.Neg"(%c#0) : (T) -> T loc("minus")
    %m:2 = tf_executor.island wraps "tf.Neg"(%n#0) : (T) -> T loc("plus")
    %d:2 = tf_executor.island(%b#1) wraps "tf.Sub"(%m#0, %a#0) : (T, T) -> T loc("last")
    %u:2 = tf_executor.island wraps "tf.Sin"(%c#0) : (T) -> T loc("unused")
    tf_executor.fetch %d#0 : T
  }
  return %y : T
}
""".replace("T", "tensor<2x3xf32>")
PASSES = "tf-executor-graph-pruning,symbol-dce,tf-executor-island-coarsening,canonicalize"

V1_LOOP = """
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %y = tf_executor.graph {
    %s:3 = tf_executor.NextIteration.Source : tensor<i32> loc("source")
    %e:2 = tf_executor.Enter %x frame "loop" : tensor<i32> loc("enter")
    %m:3 = tf_executor.Merge %e#0, %s#0 : tensor<i32> loc("merge")
    %l:2 = tf_executor.island wraps "tf.Less"(%m#0, %m#0) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("less")
    %c:2 = tf_executor.LoopCond %l#0 : tensor<i1> loc("cond")
    %w:3 = tf_executor.Switch %m#0, %c#0 : tensor<i32> loc("switch")
    %n:2 = tf_executor.island wraps "tf.Neg"(%w#1) : (tensor<i32>) -> tensor<i32> loc("body")
    tf_executor.NextIteration.Sink[%s#1] %n#0 : tensor<i32> loc("sink")
    %o:2 = tf_executor.Exit %w#0 : tensor<i32> loc("exit")
    tf_executor.fetch %o#0 : tensor<i32>
  }
  return %y : tensor<i32>
}
"""

CALLS = """
func.func @main(%x: $, %p: tensor<i1>) -> $ {
  %0 = "tf.Identity"(%x) : ($) -> $ loc("while/Conv2D/ReadVariableOp")
  %1 = "tf.Identity"(%0) : ($) -> $ loc("while/Conv2D")
  %2 = "tf.Identity"(%1) : ($) -> $ loc("while/last")
  %3 = "tf.Conv2D"(%2, %2) {strides = [1, 1, 1, 1], padding = "SAME"} : ($, $) -> $ loc("convolution")
  %4 = "tf.While"(%3) {cond = @while_cond, body = @while_body, is_stateless = true} : ($) -> $ loc("loop")
  %5 = "tf.If"(%p, %4) {then_branch = @while_body, else_branch = @other, is_stateless = true} : (tensor<i1>, $) -> $
  %6 = func.call @other(%5) : ($) -> $
  return %6 : $
}
func.func private @while_cond(%x: $) -> tensor<i1> {
  %0 = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @while_body(%x: $) -> $ {
  %0 = "tf.Tanh"(%x) : ($) -> $
  return %0 : $
}
func.func private @other(%x: $) -> $ {
  %0 = "tf.Exp"(%x) : ($) -> $
  %1 = "tf.Exp"(%0) : ($) -> $
  return %1 : $
}
""".replace("$", "tensor<*xf32>")

QUANTIZED = """
!in = tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
!w = tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {0.25, 0.125}>>
func.func @main(%x: !in) -> !in {
  %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[-127, 5], [7, 99]]> : tensor<2x2xi8>} : () -> !w
  %b = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU", keep_num_dims = false,
    weights_format = "DEFAULT"} : (!in, !w, none) -> !in
  return %y : !in
}
"""

STABLEHLO = """
func.func @main(%x: tensor<4x4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.dot %x, %x : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.maximum across dimensions = [1]
    : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = stablehlo.while(%v = %1) : tensor<4xf32> cond {
    %go = stablehlo.compare LT, %zero, %zero : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.add %v, %1 : tensor<4xf32>
    stablehlo.return %next : tensor<4xf32>
  }
  return %2 : tensor<4xf32>
}
"""


def layers(count, length):
    """A chain of `count` name scopes, each of `length` ops."""
    lines = [
        f'%v{index + 1} = "tf.Abs"(%v{index}) : (tensor<f32>) -> tensor<f32> loc("layer_{index // length}/op_{index}")'
        for index in range(count * length)
    ]
    body = "\n".join(lines)
    return f"func.func @main(%v0: tensor<f32>) -> tensor<f32> {{\n{body}\nreturn %v{len(lines)} : tensor<f32>\n}}"
