// RUN: tfx-opt %s -inline | FileCheck %s --check-prefixes=CHECK,INLINE
// RUN: tfx-opt %s -tf-functional-control-flow-to-regions -inline | FileCheck %s --check-prefixes=CHECK,REGIONS
// RUN: tfx-opt %s -sccp -tf-remove-unused-arguments -canonicalize -cse | FileCheck %s

// Nothing differentiates these, so they are fair game.
// CHECK-LABEL: func.func @main
// INLINE: "tf.Floor"
// INLINE-NOT: "tf.LegacyCall"
// CHECK: "tf.Relu"
func.func @main(%x: tensor<f32>, %dy: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.LegacyCall"(%x) {f = @middle} : (tensor<f32>) -> tensor<f32>
  %positive = "tf.Maximum"(%y, %zero) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %dx = "tf.SymbolicGradient"(%x, %dy) {f = @loss} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %positive, %dx : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func.func private @loss
// INLINE: "tf.LegacyCall"(%arg0) {{.*}}f = @quantize
// REGIONS: "tf.IfRegion"
// REGIONS: "tf.LegacyCall"{{.*}}f = @quantize
// CHECK: %[[SAME:.*]] = "tf.LegacyCall"{{.*}}f = @same
// CHECK: %[[ONE:.*]] = "tf.LegacyCall"(%[[SAME]]) {{.*}}f = @one
// CHECK: "tf.Mul"(%[[SAME]], %[[ONE]])
// CHECK: "tf.Maximum"
// CHECK: "tf.Neg"{{.*}}_gradient_op_type
// CHECK: "tf.Neg"
// CHECK: "tf.StopGradient"
// CHECK: "tf.PreventGradient"
// CHECK: "tf.WhileRegion"
// CHECK: "tf.IdentityN"{{.*}}_gradient_op_type
func.func private @loss(%x: tensor<f32>) -> tensor<f32> {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %a = "tf.LegacyCall"(%x) {f = @middle} : (tensor<f32>) -> tensor<f32>
  %b = "tf.If"(%x, %a) {then_branch = @branch, else_branch = @branch, is_stateless = true} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %c = "tf.LegacyCall"(%b) {f = @same} : (tensor<f32>) -> tensor<f32>
  %one = "tf.LegacyCall"(%c) {f = @one} : (tensor<f32>) -> tensor<f32>
  %d = "tf.Mul"(%c, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %e = "tf.Maximum"(%d, %zero) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %f = "tf.Neg"(%e) {_gradient_op_type = "Identity"} : (tensor<f32>) -> tensor<f32>
  %g = "tf.Neg"(%f) : (tensor<f32>) -> tensor<f32>
  %h = "tf.StopGradient"(%g) : (tensor<f32>) -> tensor<f32>
  %i = "tf.PreventGradient"(%h) : (tensor<f32>) -> tensor<f32>
  %y = "tf.WhileRegion"(%i) ({
    ^bb0(%carried: tensor<f32>):
      %more = "tf.Less"(%carried, %zero) : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "tf.Yield"(%more) : (tensor<i1>) -> ()
    }, {
    ^bb0(%carried: tensor<f32>):
      %next = "tf.IdentityN"(%carried) {_gradient_op_type = "Halve"} : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%next) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// INLINE-LABEL: func.func private @branch
// INLINE-NEXT: "tf.LegacyCall"(%arg0) {{.*}}f = @quantize
func.func private @branch(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.LegacyCall"(%x) {f = @middle} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @middle(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.LegacyCall"(%x) {f = @quantize} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @quantize(%x: tensor<f32>) -> tensor<f32> attributes {tf.gradient = @twice} {
  %y = "tf.Floor"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @same(%x: tensor<f32>) -> tensor<f32> attributes {tf.gradient = @twice} {
  return %x : tensor<f32>
}
func.func private @one(%x: tensor<f32>) -> tensor<f32> attributes {tf.gradient = @twice} {
  %y = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func.func private @twice(%arg0: tensor<f32>, %arg1: tensor<f32>)
func.func private @twice(%x: tensor<f32>, %dy: tensor<f32>) -> tensor<f32> {
  %dx = "tf.AddV2"(%dy, %dy) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
