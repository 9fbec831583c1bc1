// RUN: tfx-opt %s -split-input-file -tf-stablehlo-lift-quantizable-spots-as-functions --check-semantics | FileCheck %s

// The bias may be on either side, and the size of the batch is worked out inside the function.
// CHECK-LABEL: func @fused
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: "tf.XlaCallModule"(%arg0, %{{.*}}, %{{.*}})
// CHECK-NEXT: return
// CHECK: func private @composite_dot_general_with_bias_and_relu6_dynamic_fn_1
// CHECK: stablehlo.get_dimension_size
// CHECK: stablehlo.clamp
func.func @fused(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %w = stablehlo.constant dense<[[1.0, -3.0], [8.0, 2.0]]> : tensor<2x2xf32>
  %bias = stablehlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %low = stablehlo.constant dense<0.0> : tensor<f32>
  %high = stablehlo.constant dense<6.0> : tensor<f32>
  %width = stablehlo.constant dense<2> : tensor<1xi32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  %1 = stablehlo.get_dimension_size %0, dim = 0 : (tensor<?x2xf32>) -> tensor<i32>
  %2 = stablehlo.reshape %1 : (tensor<i32>) -> tensor<1xi32>
  %3 = stablehlo.concatenate %2, %width, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %4 = stablehlo.dynamic_broadcast_in_dim %bias, %3, dims = [1] : (tensor<2xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  %5 = stablehlo.add %4, %0 : tensor<?x2xf32>
  %6 = stablehlo.clamp %low, %5, %high : (tensor<f32>, tensor<?x2xf32>, tensor<f32>) -> tensor<?x2xf32>
  return %6 : tensor<?x2xf32>
}

// -----

// A constant along the rows is no bias, and a product that is also returned takes nothing along.
// CHECK-LABEL: func @apart
// CHECK: _entry_function = @composite_dot_general_fn_2
// CHECK: _entry_function = @composite_add_fn_1
// CHECK: _entry_function = @composite_dot_general_fn_1
// CHECK-NEXT: stablehlo.maximum
// CHECK-NEXT: stablehlo.dot_general {{.*}}quant.keep_float
func.func @apart(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %w = stablehlo.constant dense<[[1.0, -3.0], [8.0, 2.0]]> : tensor<2x2xf32>
  %shift = stablehlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<2x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.broadcast_in_dim %shift, dims = [0] : (tensor<2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.add %0, %1 : tensor<2x2xf32>
  %3 = stablehlo.dot_general %2, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %4 = stablehlo.maximum %3, %zero : tensor<2x2xf32>
  %5 = stablehlo.dot_general %4, %w, contracting_dims = [1] x [0] {quant.keep_float} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3, %5 : tensor<2x2xf32>, tensor<2x2xf32>
}
