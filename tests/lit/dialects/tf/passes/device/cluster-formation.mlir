// RUN: tfx-opt %s -tf-device-cluster-formation | FileCheck %s

!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: func @round_trip
// CHECK-NEXT: "tf_device.launch"() <{device = "gpu"}>
// CHECK-NEXT: "tf.Exp"
// CHECK: "tf.Cos"
// CHECK-NEXT: "tf_device.launch"() <{device = "gpu"}>
// CHECK-NEXT: "tf.Sin"
func.func @round_trip(%x: !f) -> !f {
  %a = "tf.Exp"(%x) {device = "gpu"} : (!f) -> !f
  %b = "tf.Cos"(%a) : (!f) -> !f
  %c = "tf.Sin"(%b) {device = "gpu"} : (!f) -> !f
  return %c : !f
}

// The write moves down to its launch, so the read must follow it there.
// CHECK-LABEL: func @read_follows_write
// CHECK-NEXT: "tf_device.launch"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.Exp"
// CHECK: "tf.ReadVariableOp"
func.func @read_follows_write(%v: !var, %x: !f) -> (!f, !f) {
  "tf.AssignVariableOp"(%v, %x) {device = "gpu"} : (!var, !f) -> ()
  %read = "tf.ReadVariableOp"(%v) : (!var) -> !f
  %y = "tf.Exp"(%x) {device = "gpu"} : (!f) -> !f
  return %read, %y : !f, !f
}

// Two launches would each need the other's result.
// CHECK-LABEL: func @crossed
// CHECK-COUNT-3: "tf_device.launch"
// CHECK-NOT: "tf_device.launch"
func.func @crossed(%x: !f) -> (!f, !f) {
  %a = "tf.Exp"(%x) {device = "left"} : (!f) -> !f
  %b = "tf.Cos"(%x) {device = "right"} : (!f) -> !f
  %c = "tf.Sin"(%b) {device = "left"} : (!f) -> !f
  %d = "tf.Tan"(%a) {device = "right"} : (!f) -> !f
  return %c, %d : !f, !f
}
