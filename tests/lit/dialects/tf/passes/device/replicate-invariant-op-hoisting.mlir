// RUN: tfx-opt %s -tf-replicate-invariant-op-hoisting | FileCheck %s

// CHECK-LABEL: func @shapes_and_their_users
// CHECK-NEXT: %[[SHAPE:.*]] = "tf.Shape"(%arg0)
// CHECK-NEXT: "tf.Compile"(%[[SHAPE]])
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: "tf.Execute"
func.func @shapes_and_their_users(%a: tensor<?xf32>, %b: tensor<?xf32>) {
  tf_device.replicate([%a, %b] as %x: tensor<?xf32>) {n = 2 : i32, devices = {CORE = ["/TPU:0", "/TPU:1"]}} {
    %shape = "tf.Shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
    %program = "tf.Compile"(%shape) : (tensor<1xi32>) -> tensor<!tf_type.string>
    "tf.Execute"(%program) {device = "CORE"} : (tensor<!tf_type.string>) -> ()
  }
  return
}

// Each replica adds to the total, and draws its own numbers.
// CHECK-LABEL: func @state
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0,
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0,
// CHECK-NEXT: "tf.RandomUniform"
func.func @state(%total: tensor<!tf_type.resource<tensor<f32>>>, %step: tensor<!tf_type.resource<tensor<f32>>>, %shape: tensor<0xi32>) {
  tf_device.replicate {n = 3 : i32} {
    %amount = "tf.ReadVariableOp"(%step) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.AssignAddVariableOp"(%total, %amount) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %so_far = "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.AssignVariableOp"(%total, %amount) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %noise = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> tensor<f32>
  }
  return
}
