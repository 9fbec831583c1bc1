// RUN: tfx-opt %s -tf-remove-unused-while-results | FileCheck %s

!f = tensor<f32>

// The first value steers the loop, the second is wasted, and the third is updated by an op with effects.
// CHECK-LABEL: func @three_values
// CHECK-NEXT: "tf.WhileRegion"(%arg0, %arg2)
// CHECK: "tf.Exp"
// CHECK-NEXT: "tf.Logged"
func.func @three_values(%x: !f, %y: !f, %z: !f) {
  %r:3 = "tf.WhileRegion"(%x, %y, %z) ({
  ^cond(%a: !f, %b: !f, %c: !f):
    %go = "tf.IsFinite"(%a) : (!f) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^body(%a: !f, %b: !f, %c: !f):
    %a2 = "tf.Exp"(%a) : (!f) -> !f
    %b2 = "tf.Cos"(%b) : (!f) -> !f
    %c2 = "tf.Logged"(%c) : (!f) -> !f
    "tf.Yield"(%a2, %b2, %c2) : (!f, !f, !f) -> ()
  }) {is_stateless = false} : (!f, !f, !f) -> (!f, !f, !f)
  return
}
