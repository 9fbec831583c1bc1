// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --check-semantics | FileCheck %s

// The condition's yield drops what it only forwards.
// CHECK-LABEL: func @loop(
// CHECK: stablehlo.while
// CHECK: stablehlo.return %{{.*}} : tensor<i1>
// CHECK: stablehlo.multiply
func.func @loop(%x: tensor<3xf32>, %limit: tensor<i32>) -> tensor<3xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0:2 = "tf.WhileRegion"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %y: tensor<3xf32>):
    %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more, %i, %y) : (tensor<i1>, tensor<i32>, tensor<3xf32>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<3xf32>):
    %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %z = "tf.Mul"(%y, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    "tf.Yield"(%next, %z) : (tensor<i32>, tensor<3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i32>, tensor<3xf32>) -> (tensor<i32>, tensor<3xf32>)
  return %0#1 : tensor<3xf32>
}

// CHECK-LABEL: func @branches_of_two_sizes(
// CHECK: stablehlo.compare NE
// CHECK: "stablehlo.if"
// CHECK-COUNT-2: stablehlo.return %{{.*}} : tensor<?xf32>
func.func @branches_of_two_sizes(%flag: tensor<i32>, %a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<?xf32> {
  %truth = "tf.ToBool"(%flag) : (tensor<i32>) -> tensor<i1>
  %0 = "tf.IfRegion"(%truth) ({
    "tf.Yield"(%a) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%b) : (tensor<3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @cases(
// CHECK: "stablehlo.case"
func.func @cases(%index: tensor<i32>, %a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.CaseRegion"(%index) ({
    "tf.Yield"(%a) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%b) : (tensor<2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func @branches_of_two_ranks(
// CHECK: "tf.IfRegion"
// CHECK-COUNT-2: "tf.Yield"
func.func @branches_of_two_ranks(%flag: tensor<i1>, %a: tensor<2xf32>, %b: tensor<f32>) -> tensor<*xf32> {
  %0 = "tf.IfRegion"(%flag) ({
    "tf.Yield"(%a) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%b) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
