// RUN: tfx-opt %s -tfl-modify-io-nodes=test-io-types=int8,uint8 --check-semantics --check-tolerance=0.05 | FileCheck %s
// RUN: not tfx-opt %s -tfl-modify-io-nodes=test-io-types=int8 2>&1 | FileCheck %s --check-prefix=OPTION

// OPTION: error: test-io-types takes two types

// CHECK: @main(%arg0: tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4x!quant.uniform<u8:f32, 5.000000e-01:125>>
// CHECK-NEXT: "tfl.relu"(%arg0)
// CHECK-NEXT: "tfl.quantize"
// CHECK-NEXT: return
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %stored = "tfl.quantize"(%x) {qtype = tensor<4x!quant.uniform<i8:f32, 0.5:-3>>} : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  %positive = "tfl.relu"(%stored) : (tensor<4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  %y = "tfl.dequantize"(%positive) : (tensor<4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK: @by_range(%arg0: tensor<4x!quant.uniform<i8:f32, 3.125000e-02>> {{.*}}, %arg1: tensor<4xf32>) -> (tensor<4x!quant.uniform<u8:f32, 3.125000e-02:128>>
// CHECK-NEXT: "tfl.dequantize"(%arg0)
// CHECK-NEXT: "tfl.neg"
// CHECK-NEXT: %[[Y:.*]] = "tfl.quantize"
// CHECK-NEXT: return %[[Y]], %arg1
func.func @by_range(%x: tensor<4xf32> {quant.range = dense<[-4.0, 3.96875]> : tensor<2xf32>}, %no_range: tensor<4xf32>)
    -> (tensor<4xf32> {quant.range = dense<[-4.0, 3.96875]> : tensor<2xf32>}, tensor<4xf32>) attributes {tf.entry_function = {}} {
  %y = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y, %no_range : tensor<4xf32>, tensor<4xf32>
}

// CHECK: @no_entry(%arg0: tensor<4xf32>) -> tensor<4xf32>
func.func @no_entry(%x: tensor<4xf32>) -> tensor<4xf32> {
  %stored = "tfl.quantize"(%x) {qtype = tensor<4x!quant.uniform<i8:f32, 0.5:-3>>} : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  %positive = "tfl.relu"(%stored) : (tensor<4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  %y = "tfl.dequantize"(%positive) : (tensor<4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
