// RUN: tfx-opt %s -stablehlo-legalize-to-hlo --check-semantics | tfx-opt | FileCheck %s
// RUN: tfx-opt %s > %t && tfx-opt %s -stablehlo-legalize-to-hlo -hlo-legalize-to-stablehlo | diff %t -

// CHECK-LABEL: func.func @lists
// CHECK: "mhlo.transpose"(%arg0) <{permutation = dense<[0, 2, 1]> : tensor<3xi64>}> {note = [#mhlo<precision HIGH>]}
// CHECK: mhlo.convolution(%{{.*}}, %arg1) dim_numbers = [b, f, 0]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = {{\[\[}}1, 0]], reverse = [1]}
// CHECK-SAME: precision_config = [#mhlo<precision HIGHEST>, #mhlo<precision DEFAULT>]
// CHECK: mhlo.reduce(%{{.*}} init: %{{.*}}) applies mhlo.maximum across dimensions = [1, 2]
// CHECK: "mhlo.broadcast_in_dim"(%{{.*}}) <{broadcast_dimensions = dense<> : tensor<0xi64>}>
func.func @lists(%x: tensor<1x6x2xf32>, %w: tensor<3x2x4xf32>) -> (tensor<1xf32>, tensor<2xf32>) {
  %t = stablehlo.transpose %x, dims = [0, 2, 1] {note = [#stablehlo<precision HIGH>]} : (tensor<1x6x2xf32>) -> tensor<1x2x6xf32>
  %c = stablehlo.convolution(%t, %w) dim_numbers = [b, f, 0]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]], reverse = [true]}
    {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision DEFAULT>]}
    : (tensor<1x2x6xf32>, tensor<3x2x4xf32>) -> tensor<1x3x4xf32>
  %low = stablehlo.constant dense<-9.0> : tensor<f32>
  %m = stablehlo.reduce(%c init: %low) applies stablehlo.maximum across dimensions = [1, 2] : (tensor<1x3x4xf32>, tensor<f32>) -> tensor<1xf32>
  %b = stablehlo.broadcast_in_dim %low, dims = [] : (tensor<f32>) -> tensor<2xf32>
  return %m, %b : tensor<1xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @types
// CHECK-SAME: (%arg0: !mhlo.token, %arg1: tensor<?xf32, #mhlo.type_extensions<bounds = [5]>>, %arg2: tensor<i1>) -> tuple<!mhlo.token>
// CHECK: mhlo.while(%iterArg = %arg0) : !mhlo.token
// CHECK: "mhlo.send"(%arg1, %iterArg) <{channel_handle = #mhlo.channel_handle<handle = 7, type = 2>, is_host_transfer = true}>
// CHECK: mhlo.return %{{.*}} : !mhlo.token
// CHECK: mhlo.tuple %{{.*}} : tuple<!mhlo.token>
func.func @types(%first: !stablehlo.token, %x: tensor<?xf32, #stablehlo.bounds<5>>, %go: tensor<i1>) -> tuple<!stablehlo.token> {
  %last = stablehlo.while(%token = %first) : !stablehlo.token
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %sent = "stablehlo.send"(%x, %token) {channel_handle = #stablehlo.channel_handle<handle = 7, type = 2>, is_host_transfer = true}
      : (tensor<?xf32, #stablehlo.bounds<5>>, !stablehlo.token) -> !stablehlo.token
    stablehlo.return %sent : !stablehlo.token
  }
  %packed = stablehlo.tuple %last : tuple<!stablehlo.token>
  return %packed : tuple<!stablehlo.token>
}

// CHECK-LABEL: func.func @enums
// CHECK: "mhlo.rng"(%arg0, %arg0, %arg1) <{rng_distribution = #mhlo.rng_distribution<NORMAL>}>
// CHECK: mhlo.exponential %{{.*}} {result_accuracy = #mhlo.result_accuracy<ulps = 3, mode = #mhlo.result_accuracy_mode<TOLERANCE>>}
// CHECK: chlo.erf
func.func @enums(%x: tensor<f32>, %shape: tensor<1xi64>) -> tensor<?xf32> {
  %r = stablehlo.rng %x, %x, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>
  %e = stablehlo.exponential %r {result_accuracy = #stablehlo.result_accuracy<ulps = 3, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<?xf32>
  %y = chlo.erf %e : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}
