// RUN: tfx-opt %s -tf-merge-control-flow | FileCheck %s

// CHECK-LABEL: func @chained
// CHECK: %[[BOTH:.*]]:2 = "tf.IfRegion"(%arg0) <{is_stateless = false}>
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg1)
// CHECK-NEXT: %[[EXP:.*]] = "tf.Exp"(%[[NEG]])
// CHECK-NEXT: "tf.Yield"(%[[NEG]], %[[EXP]])
// CHECK: "tf.Yield"(%arg1, %arg1)
// CHECK: %[[ABS:.*]] = "tf.Abs"(%[[BOTH]]#0)
// CHECK-NEXT: tf_device.return %[[ABS]], %[[BOTH]]#1
func.func @chained(%p: tensor<i1>, %x: tensor<f32>) {
  %results:2 = "tf_device.cluster"() ({
    %first = "tf.IfRegion"(%p) ({
      %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%negated) : (tensor<f32>) -> ()
    }, { "tf.Yield"(%x) : (tensor<f32>) -> () }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    %between = "tf.Abs"(%first) : (tensor<f32>) -> tensor<f32>
    %second = "tf.IfRegion"(%p) ({
      %grown = "tf.Exp"(%first) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%grown) : (tensor<f32>) -> ()
    }, { "tf.Yield"(%first) : (tensor<f32>) -> () }) {is_stateless = false} : (tensor<i1>) -> tensor<f32>
    tf_device.return %between, %second : tensor<f32>, tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  return
}

// CHECK-LABEL: func @read_between_writes
// CHECK: "tf.IfRegion"
// CHECK: "tf.ReadVariableOp"
// CHECK-NEXT: "tf.IfRegion"
func.func @read_between_writes(%p: tensor<i1>, %x: tensor<f32>, %total: tensor<!tf_type.resource<tensor<f32>>>) {
  %result = "tf_device.cluster"() ({
    "tf.IfRegion"(%p) ({
      "tf.AssignAddVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    %halfway = "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.IfRegion"(%p) ({
      "tf.AssignSubVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      "tf.Yield"() : () -> ()
    }, { "tf.Yield"() : () -> () }) {is_stateless = false} : (tensor<i1>) -> ()
    tf_device.return %halfway : tensor<f32>
  }) : () -> tensor<f32>
  return
}
