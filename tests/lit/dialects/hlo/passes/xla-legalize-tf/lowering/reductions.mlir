// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @sum(
// CHECK: stablehlo.reduce
func.func @sum(%arg0: tensor<2x3x4xi32>) -> tensor<2x1x4xi32> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Sum"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x1x4xi32>
  return %0 : tensor<2x1x4xi32>
}

// CHECK-LABEL: func @prod(
// CHECK: stablehlo.reduce
func.func @prod(%arg0: tensor<2x3x4xi32>) -> tensor<2x1x4xi32> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Prod"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x1x4xi32>
  return %0 : tensor<2x1x4xi32>
}

// CHECK-LABEL: func @max(
// CHECK: stablehlo.reduce
func.func @max(%arg0: tensor<2x3x4xi32>) -> tensor<2x1x4xi32> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Max"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x1x4xi32>
  return %0 : tensor<2x1x4xi32>
}

// CHECK-LABEL: func @min(
// CHECK: stablehlo.reduce
func.func @min(%arg0: tensor<2x3x4xi32>) -> tensor<2x1x4xi32> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Min"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x1x4xi32>
  return %0 : tensor<2x1x4xi32>
}

// CHECK-LABEL: func @any(
// CHECK: stablehlo.reduce
func.func @any(%arg0: tensor<2x3x4xi1>) -> tensor<2x1x4xi1> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Any"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3x4xi1>, tensor<i32>) -> tensor<2x1x4xi1>
  return %0 : tensor<2x1x4xi1>
}

// CHECK-LABEL: func @all(
// CHECK: stablehlo.reduce
func.func @all(%arg0: tensor<2x3x4xi1>) -> tensor<2x1x4xi1> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.All"(%arg0, %cst) <{keep_dims = true}> : (tensor<2x3x4xi1>, tensor<i32>) -> tensor<2x1x4xi1>
  return %0 : tensor<2x1x4xi1>
}

// CHECK-LABEL: func @mean(
// CHECK: stablehlo.broadcast_in_dim
func.func @mean(%arg0: tensor<2x3x4xi32>) -> tensor<2x3x4xi32> {
  %cst = "tf.Const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
  %0 = "tf.Mean"(%arg0, %cst) <{keep_dims = false}> : (tensor<2x3x4xi32>, tensor<0xi32>) -> tensor<2x3x4xi32>
  return %0 : tensor<2x3x4xi32>
}

// CHECK-LABEL: func @euclidean_norm(
// CHECK: stablehlo.reduce
func.func @euclidean_norm(%arg0: tensor<2x3x4xf32>) -> tensor<2x1x4xf32> {
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.EuclideanNorm"(%arg0, %cst) {keep_dims = true} : (tensor<2x3x4xf32>, tensor<i32>) -> tensor<2x1x4xf32>
  return %0 : tensor<2x1x4xf32>
}

// CHECK-LABEL: func @softmax(
// CHECK: stablehlo.reduce
func.func @softmax(%arg0: tensor<7x2xf32>) -> tensor<7x2xf32> {
  %0 = "tf.Softmax"(%arg0) : (tensor<7x2xf32>) -> tensor<7x2xf32>
  return %0 : tensor<7x2xf32>
}

// CHECK-LABEL: func @log_softmax(
// CHECK: stablehlo.reduce
func.func @log_softmax(%arg0: tensor<7x2xf32>) -> tensor<7x2xf32> {
  %0 = "tf.LogSoftmax"(%arg0) : (tensor<7x2xf32>) -> tensor<7x2xf32>
  return %0 : tensor<7x2xf32>
}

// CHECK-LABEL: func @cumulative_logsumexp(
// CHECK: stablehlo.reduce_window
func.func @cumulative_logsumexp(%arg0: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.CumulativeLogsumexp"(%arg0, %cst) <{exclusive = false, reverse = true}> : (tensor<3x4xf32>, tensor<i32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// CHECK-LABEL: func @arg_max(
// CHECK: stablehlo.reduce
func.func @arg_max(%arg0: tensor<5x9xui8>) -> tensor<5xi32> {
  %cst = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.ArgMax"(%arg0, %cst) {output_type = i32} : (tensor<5x9xui8>, tensor<i32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

// CHECK-LABEL: func @arg_min(
// CHECK: stablehlo.reduce
func.func @arg_min(%arg0: tensor<5x9xui8>) -> tensor<5xi32> {
  %cst = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.ArgMin"(%arg0, %cst) {output_type = i32} : (tensor<5x9xui8>, tensor<i32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

// CHECK-LABEL: func @top_kv2(
// CHECK: stablehlo.sort
func.func @top_kv2(%arg0: tensor<2x12xf32>) -> (tensor<2x4xf32>, tensor<2x4xi32>) {
  %cst = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
  %values, %indices = "tf.TopKV2"(%arg0, %cst) : (tensor<2x12xf32>, tensor<i32>) -> (tensor<2x4xf32>, tensor<2x4xi32>)
  return %values, %indices : tensor<2x4xf32>, tensor<2x4xi32>
}

// CHECK-LABEL: func @in_top_kv2(
// CHECK: stablehlo.gather
func.func @in_top_kv2(%arg0: tensor<8x5xf32>) -> tensor<8xi1> {
  %cst = "tf.Const"() <{value = dense<[5, 5, 0, 5, 4, 3, 4, 3]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %cst_0 = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.InTopKV2"(%arg0, %cst, %cst_0) : (tensor<8x5xf32>, tensor<8xi32>, tensor<i32>) -> tensor<8xi1>
  return %0 : tensor<8xi1>
}

// CHECK-LABEL: func @bucketize(
// CHECK: stablehlo.reduce
func.func @bucketize(%arg0: tensor<3x4xf32>) -> tensor<3x4xi32> {
  %0 = "tf.Bucketize"(%arg0) <{boundaries = [-1.000000e+00 : f32, 0.000000e+00 : f32, 2.000000e+00 : f32]}> : (tensor<3x4xf32>) -> tensor<3x4xi32>
  return %0 : tensor<3x4xi32>
}

// CHECK-LABEL: func @lower_bound(
// CHECK: stablehlo.reduce
func.func @lower_bound(%x1: tensor<1x6xi32>) -> tensor<1x6xi32> {
  %c0 = "tf.Const"() {value = dense<[[0, 1, 1, 3]]> : tensor<1x4xi32>} : () -> tensor<1x4xi32>
  %y = "tf.LowerBound"(%c0, %x1) : (tensor<1x4xi32>, tensor<1x6xi32>) -> tensor<1x6xi32>
  return %y : tensor<1x6xi32>
}

// CHECK-LABEL: func @upper_bound(
// CHECK: stablehlo.reduce
func.func @upper_bound(%x1: tensor<1x6xi32>) -> tensor<1x6xi32> {
  %c0 = "tf.Const"() {value = dense<[[0, 1, 1, 3]]> : tensor<1x4xi32>} : () -> tensor<1x4xi32>
  %y = "tf.UpperBound"(%c0, %x1) : (tensor<1x4xi32>, tensor<1x6xi32>) -> tensor<1x6xi32>
  return %y : tensor<1x6xi32>
}

// CHECK-LABEL: func @mean_over_any_batch(
// CHECK: stablehlo.get_dimension_size
func.func @mean_over_any_batch(%x0: tensor<?x3xf32>) -> tensor<3xf32> {
  %c1 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.Mean"(%x0, %c1) : (tensor<?x3xf32>, tensor<i32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
