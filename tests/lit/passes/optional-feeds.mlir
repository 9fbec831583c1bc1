// RUN: tfx-opt %s --check-semantics -canonicalize | FileCheck %s
// RUN: tfx-opt %s --check-semantics -sccp -cse | FileCheck %s
// RUN: tfx-opt %s --check-semantics -tf-shape-inference | FileCheck %s
// RUN: tfx-opt %s --check-semantics -tf-standard-pipeline=enable-inliner=true --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,NAMES

// CHECK-LABEL: @equal_defaults
// CHECK: %[[ONE:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK: %[[GAIN:.*]] = "tf.PlaceholderWithDefault"(%[[ONE]])
// NAMES-SAME: loc("gain")
// CHECK: %[[RATE:.*]] = "tf.PlaceholderWithDefault"(%[[ONE]])
// NAMES-SAME: loc("rate")
// CHECK: %[[SCALED:.*]] = "tf.Mul"(%arg0, %[[GAIN]])
// CHECK: "tf.RealDiv"(%[[SCALED]], %[[RATE]])
func.func @equal_defaults(%x: tensor<2xf32>) -> tensor<2xf32> {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %gain = "tf.PlaceholderWithDefault"(%one) : (tensor<f32>) -> tensor<f32> loc("gain")
  %rate = "tf.PlaceholderWithDefault"(%one) : (tensor<f32>) -> tensor<f32> loc("rate")
  %scaled = "tf.Mul"(%x, %gain) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  %y = "tf.RealDiv"(%scaled, %rate) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @flag_chooses_no_branch
// CHECK: %[[TRAINING:.*]] = "tf.PlaceholderWithDefault"
// CHECK: "tf.IfRegion"(%[[TRAINING]])
func.func @flag_chooses_no_branch(%x: tensor<f32>) -> tensor<f32> {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %training = "tf.PlaceholderWithDefault"(%no) : (tensor<i1>) -> tensor<i1> loc("training")
  %y = "tf.IfRegion"(%training) ({
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%negated) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: @no_shape_follows_from_a_default
// CHECK: "tf.PlaceholderWithDefault"{{.*}} : (tensor<1xi32>) -> tensor<1xi32>
// CHECK: "tf.Fill"{{.*}} -> tensor<?xi32>
// CHECK: "tf.PlaceholderWithDefault"{{.*}} : (tensor<1xi32>) -> tensor<?xi32>
// CHECK: "tf.Size"
func.func @no_shape_follows_from_a_default() -> (tensor<?xi32>, tensor<i32>) {
  %three = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %count = "tf.PlaceholderWithDefault"(%three) : (tensor<1xi32>) -> tensor<1xi32> loc("count")
  %ones = "tf.Fill"(%count, %one) : (tensor<1xi32>, tensor<i32>) -> tensor<?xi32>
  %items = "tf.PlaceholderWithDefault"(%three) : (tensor<1xi32>) -> tensor<?xi32> loc("items")
  %size = "tf.Size"(%items) : (tensor<?xi32>) -> tensor<i32>
  return %ones, %size : tensor<?xi32>, tensor<i32>
}

// CHECK-LABEL: @inlining_makes_no_second_copy
// CHECK-NOT: tf.PlaceholderWithDefault
// CHECK: func.func private @with_default
func.func @inlining_makes_no_second_copy(%x: tensor<f32>) -> tensor<f32> {
  %once = "tf.PartitionedCall"(%x) {f = @with_default} : (tensor<f32>) -> tensor<f32>
  %twice = "tf.PartitionedCall"(%once) {f = @with_default} : (tensor<f32>) -> tensor<f32>
  return %twice : tensor<f32>
}
func.func private @with_default(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PlaceholderWithDefault"(%x) : (tensor<f32>) -> tensor<f32> loc("inner")
  return %y : tensor<f32>
}
