// RUN: tfx-opt %s -tf-resource-device-inference | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

// CHECK: func private @inner(%arg0: {{.*}} {tf.device = "/GPU:1"}, %arg1: tensor<!tf_type.resource<tensor<f32>>>)
// CHECK-NEXT: "tf.Identity"(%arg0) {device = "/GPU:1"}
// CHECK-NEXT: "tf.Identity"(%arg1) :
func.func private @inner(%placed: !var, %free: !var) {
  %a = "tf.Identity"(%placed) : (!var) -> !var
  %b = "tf.Identity"(%free) : (!var) -> !var
  return
}

func.func @outer(%free: !var) {
  %placed = "tf.VarHandleOp"() {shared_name = "v", device = "/GPU:1"} : () -> !var
  call @inner(%placed, %free) : (!var, !var) -> ()
  return
}
