// RUN: tfx-reduce %s --test 'grep -q tf.Tanh {}' -o %t
// RUN: tfx-opt %t | FileCheck %s
// CHECK: module {
// CHECK-NEXT: func.func
// CHECK-NEXT: "tf.Tanh"(%arg0) :
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }

// The test may be a failure of a pass, or depend on a location.
// RUN: tfx-reduce %s --test 'tfx-opt {} -tf-executor-to-functional-conversion 2>&1 | grep -q "in node gate"' | FileCheck %s --check-prefix=SWITCH
// SWITCH: tf_executor.graph
// SWITCH-NEXT: tf_executor.Switch
// SWITCH-NEXT: tf_executor.fetch

// RUN: not tfx-reduce %s --test 'grep -q tf.Cosh' 2>&1 | FileCheck %s --check-prefix=DULL
// DULL: error: the test does not exit with 0 on the whole input

func.func @main(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %y = tf_executor.graph {
    %arm:3 = tf_executor.Switch %x, %p : tensor<f32> loc("gate")
    %call:2 = tf_executor.island(%arm#2) wraps "tf.LegacyCall"(%arm#1) {f = @layer} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %call#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
func.func private @layer(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster"() ({
    %exp = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    %tanh = "tf.Tanh"(%exp) {device = "cpu"} : (tensor<f32>) -> tensor<f32>
    tf_device.return %tanh : tensor<f32>
  }) : () -> tensor<f32>
  return %y : tensor<f32>
}
