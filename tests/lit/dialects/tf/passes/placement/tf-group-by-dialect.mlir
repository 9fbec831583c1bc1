// RUN: tfx-opt %s -tf-group-by-dialect --check-semantics | FileCheck %s

// CHECK-LABEL: func @main(
// CHECK-NEXT: %[[ONE:.*]] = call @arith1()
// CHECK-NEXT: %[[Y:.*]] = call @[[TF:tf[0-9]+]](%[[ONE]], %arg0, %arg1, %arg2)
// CHECK-NEXT: return %[[Y]]
func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>, %c: tensor<i1>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<f32>
  %sum = "tf.AddV2"(%one, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %y = "tf.IfRegion"(%c) ({
    %two = arith.constant dense<2.0> : tensor<f32>
    "tf.Yield"(%two) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%sum) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

// A jump stays in its block.
// CHECK-LABEL: func @jumps(
// CHECK-NEXT: call @tf
// CHECK-NEXT: cf.br
func.func @jumps(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  cf.br ^end(%y : tensor<f32>)
^end(%z: tensor<f32>):
  return %z : tensor<f32>
}

// CHECK: func @[[TF]]({{.*}} attributes {dialect = "tf"}
// CHECK: "tf.IfRegion"
// CHECK-NEXT: func.call @arith
// CHECK-NEXT: "tf.Yield"
