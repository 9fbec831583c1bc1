// RUN: tfx-opt %s --split-input-file --verify-diagnostics

func.func @gradient_shapes() -> tensor<?xi64> {
  %a = "tf.Const"() {value = dense<[3]> : tensor<1xi64>} : () -> tensor<1xi64>
  %b = "tf.Const"() {value = dense<[7, 5]> : tensor<2xi64>} : () -> tensor<2xi64>
  // expected-error@+1 {{but got dense<3> : tensor<1xi64> and dense<[7, 5]> : tensor<2xi64>}}
  %axes:2 = "tf.BroadcastGradientArgs"(%a, %b) : (tensor<1xi64>, tensor<2xi64>) -> (tensor<?xi64>, tensor<?xi64>)
  return %axes#0 : tensor<?xi64>
}

// -----

func.func @negative_crop(%x: tensor<9x2x2x1xf32>) -> tensor<*xf32> {
  %crops = "tf.Const"() {value = dense<-5> : tensor<2x2xi64>} : () -> tensor<2x2xi64>
  // expected-error@+1 {{nonnegative, but got dense<-5> : tensor<2x2xi64>}}
  %y = "tf.BatchToSpace"(%x, %crops) {block_size = 3} : (tensor<9x2x2x1xf32>, tensor<2x2xi64>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @long_bounds(%x: tensor<*xf32>, %short: tensor<1xi32>, %long: tensor<40xi32>) -> tensor<*xf32> {
  // expected-error@+1 {{with less than 32 elements}}
  %y = "tf.StridedSlice"(%x, %short, %long, %short) : (tensor<*xf32>, tensor<1xi32>, tensor<40xi32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @branch_type(%flag: tensor<i1>, %x: tensor<f32>, %n: tensor<i64>) -> tensor<f32> {
  // expected-error@+1 {{else result type tensor<i64> is incompatible with result type tensor<f32> at index 0}}
  %y = "tf.IfRegion"(%flag) ({
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%n) : (tensor<i64>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// expected-error@+1 {{expected empty string or symbol}}
module attributes {tf.gradient = #tf_type.func<"square", {}>} {}

// -----

// expected-error@+1 {{expected ','}}
module attributes {tf.gradient = #tf_type.func<@square>} {}
