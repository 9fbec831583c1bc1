// RUN: tfx-opt %s -tf-executor-island-coarsening | FileCheck %s

// Only what is used outside is yielded, and control edges inside the island go.
// CHECK-LABEL: func @diamond
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: %outputs, %control = tf_executor.island {
// CHECK-NEXT:   %1 = "tf.Exp"(%arg0)
// CHECK-NEXT:   %2 = "tf.Sin"(%1)
// CHECK-NEXT:   %3 = "tf.Cos"(%1)
// CHECK-NEXT:   %4 = "tf.Mul"(%2, %3)
// CHECK-NEXT:   tf_executor.yield %4 : tensor<f32>
// CHECK-NEXT: }
// CHECK-NEXT: tf_executor.fetch %outputs, %control :
func.func @diamond(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %exp:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    %sin:2 = tf_executor.island wraps "tf.Sin"(%exp#0) : (tensor<f32>) -> tensor<f32>
    %cos:2 = tf_executor.island(%sin#1) wraps "tf.Cos"(%exp#0) : (tensor<f32>) -> tensor<f32>
    %mul:2 = tf_executor.island wraps "tf.Mul"(%sin#0, %cos#0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.fetch %mul#0, %sin#1, %cos#1 : tensor<f32>, !tf_executor.control, !tf_executor.control
  }
  return %y : tensor<f32>
}

// Merging across the Switch would make a cycle.
// CHECK-LABEL: func @either_side_of_a_switch
// CHECK: %outputs:2, %control = tf_executor.island {
// CHECK-NEXT: "tf.Exp"
// CHECK-NEXT: "tf.IsFinite"
// CHECK: tf_executor.Switch %outputs#0, %outputs#1
// CHECK-NEXT: tf_executor.island(%control) {
// CHECK-NEXT: "tf.Sin"(%trueOutput)
// CHECK-NEXT: "tf.Mul"(%{{.*}}, %outputs#0)
func.func @either_side_of_a_switch(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %exp:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    %finite:2 = tf_executor.island wraps "tf.IsFinite"(%exp#0) : (tensor<f32>) -> tensor<i1>
    %arm:3 = tf_executor.Switch %exp#0, %finite#0 : tensor<f32>
    %sin:2 = tf_executor.island(%exp#1) wraps "tf.Sin"(%arm#1) : (tensor<f32>) -> tensor<f32>
    %mul:2 = tf_executor.island(%finite#1) wraps "tf.Mul"(%sin#0, %exp#0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.fetch %mul#0 : tensor<f32>
  }
  return %y : tensor<f32>
}

// CHECK-LABEL: func @unrelated
// CHECK: tf_executor.island wraps "tf.Left"
// CHECK-NEXT: tf_executor.island wraps "tf.Right"
func.func @unrelated() {
  tf_executor.graph {
    %left = tf_executor.island wraps "tf.Left"() : () -> ()
    %right = tf_executor.island wraps "tf.Right"() : () -> ()
  }
  return
}
