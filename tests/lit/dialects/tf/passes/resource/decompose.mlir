// RUN: tfx-opt %s -tf-device-decompose-resource-ops | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: tfx-opt %s -tf-device-decompose-resource-ops-in-cluster | FileCheck %s --check-prefixes=CHECK,INSIDE

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK-LABEL: func @host_and_device
// ALL: "tf.Sub"
// INSIDE: "tf.AssignSubVariableOp"
// CHECK: "tf_device.cluster"
// CHECK-NEXT: [[OLD:%[0-9]+]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: [[STEP:%[0-9]+]] = "tf.Mul"(%arg1, %arg1)
// CHECK-NEXT: [[NEW:%[0-9]+]] = "tf.Sub"([[OLD]], [[STEP]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, [[NEW]])
func.func @host_and_device(%v: !var, %x: !f) {
  "tf.AssignSubVariableOp"(%v, %x) : (!var, !f) -> ()
  "tf_device.cluster"() ({
    "tf.ResourceApplyGradientDescent"(%v, %x, %x) : (!var, !f, !f) -> ()
    func.call @reached(%v, %x) : (!var, !f) -> ()
    tf_device.return
  }) : () -> ()
  return
}

// CHECK-LABEL: func private @reached
// CHECK: "tf.AddV2"
func.func private @reached(%v: !var, %x: !f) {
  "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
  return
}
