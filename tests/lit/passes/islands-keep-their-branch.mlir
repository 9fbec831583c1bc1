// RUN: tfx-opt %s -cse -inline=default-pipeline= -sccp | FileCheck %s

!f = tensor<2xf32>

// Each island runs only if the flag is true, and only an operand that it has no use for says so.
// CHECK: %falseOutput, %trueOutput, %control = tf_executor.Switch
// CHECK-NEXT: %{{.*}}, %[[A:.*]] = tf_executor.island wraps "tf.Identity"(%trueOutput)
// CHECK-NEXT: tf_executor.island(%[[A]])
// CHECK: "tf.Exp"(%arg0)
// CHECK: %{{.*}}, %[[B:.*]] = tf_executor.island wraps "tf.Identity"(%trueOutput)
// CHECK-NEXT: tf_executor.island(%[[B]])
// CHECK: "tf.Cos"(%arg0)
// CHECK: "tf.Shape"(%trueOutput)
func.func @main(%x: !f, %flag: tensor<i1>) -> (!f, !f, tensor<1xi32>) {
  %r:3 = tf_executor.graph {
    %no, %yes, %done = tf_executor.Switch %x, %flag : !f
    %a:2 = tf_executor.island {
      %dead = "tf.Sin"(%yes) : (!f) -> !f
      %exp = "tf.Exp"(%x) : (!f) -> !f
      tf_executor.yield %exp : !f
    }
    %b:2 = tf_executor.island wraps "tf.LegacyCall"(%yes, %x) {f = @second} : (!f, !f) -> !f
    %c:2 = tf_executor.island wraps "tf.Shape"(%yes) : (!f) -> tensor<1xi32>
    tf_executor.fetch %a#0, %b#0, %c#0 : !f, !f, tensor<1xi32>
  }
  return %r#0, %r#1, %r#2 : !f, !f, tensor<1xi32>
}
func.func private @second(%ignored: !f, %x: !f) -> !f {
  %cos = "tf.Cos"(%x) : (!f) -> !f
  return %cos : !f
}
