// RUN: tfx-opt %s -tf-tpu-parallel-execute-sink-resource-write | FileCheck %s

// The second assignment would overtake a read, and the third would race with the other region.
// CHECK: %[[KEPT:.*]]:2 = "tf_device.parallel_execute"
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %arg0)
// CHECK-NEXT: tf_device.return %arg0, %arg0 :
// CHECK: "tf.ReadVariableOp"(%arg2)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg2, %[[KEPT]]#0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg3, %[[KEPT]]#1)
func.func @hazards(%x: tensor<f32>, %free: tensor<!tf_type.resource<tensor<f32>>>, %read_later: tensor<!tf_type.resource<tensor<f32>>>, %read_beside: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %new:3 = "tf_device.parallel_execute"() ({
    tf_device.return %x, %x, %x : tensor<f32>, tensor<f32>, tensor<f32>
  }, {
    %beside = "tf.ReadVariableOp"(%read_beside) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    tf_device.return
  }) : () -> (tensor<f32>, tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%free, %new#0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %old = "tf.ReadVariableOp"(%read_later) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.AssignVariableOp"(%read_later, %new#1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%read_beside, %new#2) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return %old : tensor<f32>
}
