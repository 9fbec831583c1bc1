// RUN: tfx-opt %s -tfr-decompose -tfr-rewrite-quantized-io -tfr-raise-to-tf | FileCheck %s

tfr.func @tf__real_value(%x: !tfr.tensor) -> !tfr.tensor {
  %raw = tfr.quant_raw_data(%x) : (!tfr.tensor) -> !tfr.tensor
  %scale, %zero = tfr.quant_qparam(%x) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor)
  %floats = tfr.call @tf__cast(%raw) {DstT = f32} : (!tfr.tensor) -> !tfr.tensor
  %y = tfr.call @tf__mul(%floats, %scale) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}

// CHECK-LABEL: func.func @main(%arg0: tensor<2xi8>) -> tensor<2xf32>
// CHECK-NEXT: %[[SCALE:.*]] = "tf.Const"() <{value = dense<2.500000e-01> : tensor<f32>}>
// CHECK-NEXT: %[[FLOATS:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: "tf.Mul"(%[[FLOATS]], %[[SCALE]])
func.func @main(%x: tensor<2x!quant.uniform<i8:f32, 0.25>>) -> tensor<2xf32> {
  %0 = "tf.RealValue"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.25>>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func.func private @called(%arg0: tensor<!quant.uniform<i8:f32, 2.500000e-01>>)
func.func private @called(%x: tensor<!quant.uniform<i8:f32, 0.25>>) {
  call @called(%x) : (tensor<!quant.uniform<i8:f32, 0.25>>) -> ()
  return
}

// CHECK-LABEL: func.func @range_is_clamped
// CHECK-DAG: %[[LOW:.*]] = "tf.Const"() <{value = dense<100> : tensor<i32>}>
// CHECK-DAG: %[[HIGH:.*]] = "tf.Const"() <{value = dense<127> : tensor<i32>}>
// CHECK: return %[[LOW]], %[[HIGH]]
func.func @range_is_clamped() -> (tensor<i32>, tensor<i32>) {
  %name = tfr.constant "RELU6" -> !tfr.attr
  %scale = arith.constant 0.125 : f32
  %zero = arith.constant 100 : i64
  %0:2 = tfr.quant_act_range(%name, %scale, %zero) : (!tfr.attr, f32, i64) -> (!tfr.tensor, !tfr.tensor)
  %1 = "tfr.cast"(%0#0) : (!tfr.tensor) -> tensor<i32>
  %2 = "tfr.cast"(%0#1) : (!tfr.tensor) -> tensor<i32>
  return %1, %2 : tensor<i32>, tensor<i32>
}
