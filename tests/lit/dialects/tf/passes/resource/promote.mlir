// RUN: tfx-opt %s -tf-promote-var-handles-to-args | FileCheck %s --check-prefix=HANDLES
// RUN: tfx-opt %s -tf-promote-resources-to-args | FileCheck %s --check-prefix=VALUES
// RUN: tfx-opt %s -tf-resource-op-lifting-for-main-function | FileCheck %s --check-prefix=LIFTED
// RUN: not tfx-opt %s -tf-promote-resources-to-args=functions=composite 2>&1 | FileCheck %s --check-prefix=ERROR

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// Variables of one name in two containers stay apart.
// HANDLES: func @main(%arg0: tensor<i1>, %arg1: {{.*}} {tf.resource_name = "v"}, %arg2: {{.*}} {tf.resource_name = "v"})
// HANDLES-NOT: tf.VarHandleOp
// VALUES: func @main(%arg0: tensor<i1>, %arg1: tensor<f32> {tf.resource_name = "v"}, %arg2: tensor<f32> {tf.aliasing_output = 0 : i64, tf.resource_name = "v"}) -> tensor<f32>
// VALUES-NEXT: [[NEW:%[0-9]+]] = "tf.IfRegion"
// VALUES-NEXT: "tf.Yield"(%arg1)
// VALUES: "tf.Yield"(%arg2)
// VALUES: return [[NEW]]
// LIFTED: [[NEW:%[0-9]+]] = "tf.IfRegion"
// LIFTED: "tf.AssignVariableOp"(%1, [[NEW]])
func.func @main(%copy: tensor<i1>) {
  %from = "tf.VarHandleOp"() {container = "online", shared_name = "v"} : () -> !var
  %to = "tf.VarHandleOp"() {container = "target", shared_name = "v"} : () -> !var
  "tf.IfRegion"(%copy) ({
    %value = "tf.ReadVariableOp"(%from) : (!var) -> !f
    "tf.AssignVariableOp"(%to, %value) : (!var, !f) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}

// ERROR: error: expects users of resource argument 0 to be {{.*}} got [tf.AssignAddVariableOp]
// ERROR: hint: tf-device-decompose-resource-ops
func.func @composite(%v: !var, %x: !f) {
  "tf.AssignAddVariableOp"(%v, %x) : (!var, !f) -> ()
  return
}
