// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tfl-lift-tflite-flex-ops | FileCheck %s

// CHECK-LABEL: func.func @lifted(
// CHECK-NEXT: "tf.Erf"(%arg0) {T = f32} : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: custom_code = "Mine"
// CHECK-NEXT: custom_code = "FlexUnheardOf"
func.func @lifted(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.custom"(%x) <{custom_code = "FlexErf", custom_option = #tfl<const_bytes : "0x03457266001212034572661A002A070A0154120230013200000219151414042801">}> : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.custom"(%0) <{custom_code = "Mine", custom_option = #tfl<const_bytes : "0x">}> : (tensor<4xf32>) -> tensor<4xf32>
  // expected-warning @+1 {{can't find registered TF op for UnheardOf}}
  %2 = "tfl.custom"(%1) <{custom_code = "FlexUnheardOf", custom_option = #tfl<const_bytes : "0x">}> : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----

func.func @truncated(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs options that are a FlexBuffer of an op's name and its NodeDef}}
  %0 = "tfl.custom"(%x) <{custom_code = "FlexErf", custom_option = #tfl<const_bytes : "0x03457266001212034572">}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @too_many_results(%x: tensor<4xf32>) {
  // expected-error @+1 {{'Erf' cannot be an op with 2 results}}
  %0:2 = "tfl.custom"(%x) <{custom_code = "FlexErf", custom_option = #tfl<const_bytes : "0x03457266001212034572661A002A070A0154120230013200000219151414042801">}> : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return
}
