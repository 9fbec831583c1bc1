// RUN: tfx-opt %s | FileCheck %s
// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s --mlir-print-op-generic --mlir-print-debuginfo | tfx-opt | FileCheck %s

// CHECK-LABEL: @binary(
// CHECK-NEXT: %0 = tfl.mul %arg0, %arg0 {fused_activation_function = "RELU"} : tensor<3xf32>
// CHECK-NEXT: %1 = tfl.sub(%0, %arg1) <{fused_activation_function = "NONE"}> {note} : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
// CHECK-NEXT: %2 = tfl.less(%0, %1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
// CHECK-NEXT: %3 = "tfl.newer_than_ours"(%2)
func.func @binary(%x: tensor<3xf32>, %y: tensor<f32>) {
  %0 = "tfl.mul"(%x, %x) {fused_activation_function = "RELU"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %1 = tfl.sub(%0, %y) {fused_activation_function = "NONE", note} : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %2 = "tfl.less"(%0, %1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %3 = "tfl.newer_than_ours"(%2) : (tensor<3xi1>) -> tensor<3xi1>
  return
}

// CHECK-LABEL: @ordered(
// CHECK-NEXT: = tfl.control_node controls "tfl.abs"(%arg0) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: = tfl.control_node(%{{.*}}) {
// CHECK-NEXT: "tfl.neg"
// CHECK-NEXT: "tfl.yield"(%arg0)
func.func @ordered(%x: tensor<3xf32>) {
  %a, %first = tfl.control_node controls "tfl.abs"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %b, %second = tfl.control_node(%first) {
    %0 = "tfl.neg"(%a) : (tensor<3xf32>) -> tensor<3xf32>
    "tfl.yield"(%x) : (tensor<3xf32>) -> ()
  }
  return
}

// CHECK: a = #tfl<const_bytes : "0x6869">, b = #tfl<const_bytes : "0x00FF">, c = #tfl<mirror_pad_attr REFLECT>
// CHECK-SAME: d = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [], dim_metadata = <format = DENSE, dense_size = 2, segments = [], indices = []>, <format = SPARSE_CSR, dense_size = 0, segments = [0, 1, 1], indices = [2]>>
func.func private @attributes() attributes {
  a = #tfl<const_bytes : "hi">, b = #tfl<const_bytes : "0x00ff">, c = #tfl<mirror_pad_attr REFLECT>,
  d = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [],
    dim_metadata = #tfl.dimension_metadata<format = DENSE, dense_size = 2, segments = [], indices = []>,
    <format = SPARSE_CSR, dense_size = 0, segments = [0, 1, 1], indices = [2]>>
}
