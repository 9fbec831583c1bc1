// RUN: tfx-opt %s -split-input-file -quant-lift-quantizable-spots-as-functions --check-semantics | FileCheck %s
// RUN: tfx-opt %s -split-input-file -quant-lift-quantizable-spots-as-functions=target-opset=XLA | FileCheck %s --check-prefix=XLA
// RUN: tfx-opt %s -split-input-file -quant-lift-quantizable-spots-as-functions-drq=min-num-elements-for-weights=4 --check-semantics | FileCheck %s --check-prefix=DRQ

// Ranges within the spot go, and those around it stay.
// CHECK-LABEL: func @noted
// CHECK: %[[X:.*]] = "quantfork.stats"(%arg0)
// CHECK-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%[[X]], {{.*}}@composite_conv2d_with_bias_and_relu6_fn_1{{.*}}fully_quantizable
// CHECK-NEXT: "quantfork.stats"(%[[Y]])
// CHECK-NEXT: return
// CHECK: func private @composite_conv2d_with_bias_and_relu6_fn_1
// CHECK-NEXT: %[[C:.*]] = "tf.Conv2D"(%arg0, %arg1){{.*}}attr_map = "0:strides,2:padding"
// CHECK-NEXT: %[[B:.*]] = "tf.BiasAdd"(%[[C]], %arg2)
// CHECK-NEXT: "tf.Relu6"(%[[B]])

// DRQ-LABEL: func @noted
// DRQ: @composite_conv2d_fn_1}> :
// DRQ: "tf.BiasAdd"
func.func @noted(%x: tensor<1x2x2x1xf32>) -> tensor<1x2x2x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -2.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %b = "tf.Const"() {value = dense<[0.5, 1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x2x2xf32>
  %2 = "quantfork.stats"(%1) {layerStats = dense<[-2.0, 2.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %3 = "tf.BiasAdd"(%2, %b) : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %4 = "quantfork.stats"(%3) {layerStats = dense<[-1.0, 3.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %5 = "tf.Relu6"(%4) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %6 = "quantfork.stats"(%5) {layerStats = dense<[0.0, 3.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %6 : tensor<1x2x2x2xf32>
}

// -----

// A product with two users is computed once. The name that is taken is skipped.
// CHECK-LABEL: func @shared
// CHECK-NEXT: %[[P:.*]] = "tf.PartitionedCall"(%arg0, %arg0){{.*}}@composite_matmul_fn_2{{.*}}fully_quantizable
// CHECK-NEXT: "tf.Relu"(%[[P]])
// CHECK: func private @composite_matmul_fn_2
// CHECK-NEXT: "tf.MatMul"(%arg0, %arg1)

// XLA-LABEL: func @shared
// XLA-NEXT: @composite_matmul_fn_2}> :

// DRQ-LABEL: func @shared
// DRQ-NEXT: "tf.MatMul"
func.func @shared(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %0 = "tf.MatMul"(%x, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.Relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0, %1 : tensor<2x2xf32>, tensor<2x2xf32>
}
func.func private @composite_matmul_fn_1()

// -----

// CHECK-LABEL: func @kept_float
// CHECK-NEXT: "tf.MatMul"
// CHECK-NEXT: "tf.Relu"
// CHECK-NEXT: @composite_matmul_fn_1
// CHECK-NEXT: "tf.Relu"
func.func @kept_float(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tf.MatMul"(%x, %x) {quant.keep_float} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.Relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.MatMul"(%1, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "tf.Relu"(%2) {quant.keep_float} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: func @others
// CHECK: "tf.PartitionedCall"(%arg0, %{{[a-z_0-9]+}}, %{{[a-z_0-9]+}}, %{{[a-z_0-9]+}}){{.*}}@composite_matmul_with_reshape_and_bias_fn_1
// CHECK-NEXT: "tf.Relu"
// CHECK: @composite_gather_fn_1{{.*}}fully_quantizable
// CHECK-NEXT: "tf.GatherV2"(%arg0
// CHECK-NEXT: @composite_matmul_fn_1}> : (tensor<2x2xf64>

// DRQ-LABEL: func @others
// DRQ: @composite_matmul_fn_1{{.*}}fully_quantizable
// DRQ-NEXT: "tf.Reshape"
func.func @others(%x: tensor<2x2xf32>, %wide: tensor<2x2xf64>) -> (tensor<1x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x2xf64>) {
  %w = "tf.Const"() {value = dense<[[1.0, -2.0], [0.5, 3.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = "tf.Const"() {value = dense<[0.5, 1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %shape = "tf.Const"() {value = dense<[1, 2, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.Reshape"(%0, %shape) : (tensor<2x2xf32>, tensor<3xi32>) -> tensor<1x2x2xf32>
  %2 = "tf.BiasAdd"(%1, %b) : (tensor<1x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2xf32>
  %3 = "tf.Relu"(%2) : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %row = "tf.ArgMax"(%x, %zero) : (tensor<2x2xf32>, tensor<i32>) -> tensor<2xi32>
  %first = "tf.Min"(%row, %zero) : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  %4 = "tf.GatherV2"(%w, %first, %zero) : (tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2xf32>
  %5 = "tf.GatherV2"(%x, %first, %zero) : (tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2xf32>
  %6 = "tf.MatMul"(%wide, %wide) : (tensor<2x2xf64>, tensor<2x2xf64>) -> tensor<2x2xf64>
  return %3, %4, %5, %6 : tensor<1x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x2xf64>
}

// -----

// A product does not follow its activation into a region, which might run many times.
// CHECK-LABEL: func @across_regions
// CHECK-NEXT: @composite_matmul_fn_1
// CHECK-NEXT: "tf.IfRegion"
// CHECK-NEXT: "tf.Relu"
func.func @across_regions(%x: tensor<2x2xf32>, %c: tensor<i1>) -> tensor<2x2xf32> {
  %0 = "tf.MatMul"(%x, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.IfRegion"(%c) ({
    %2 = "tf.Relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
    "tf.Yield"(%2) : (tensor<2x2xf32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<2x2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}
