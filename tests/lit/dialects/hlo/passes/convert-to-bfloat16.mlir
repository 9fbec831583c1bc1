// RUN: tfx-opt %s -tf-stablehlo-convert-func-to-bfloat16 | FileCheck %s
// RUN: tfx-opt %s -tf-xla-call-module-serialization -tf-stablehlo-convert-xla-call-module-op-to-bfloat16 -tf-xla-call-module-deserialization | FileCheck %s --check-prefix=CALL

// Nothing is rounded between two ops that need `f32`.
// CHECK-LABEL: func private @spectrum(%arg0: tensor<2xbf16>) -> tensor<2xbf16>
// CHECK-NEXT: stablehlo.constant dense<[5.000000e-01, 3.140630e+00]> : tensor<2xbf16>
// CHECK-NEXT: stablehlo.multiply
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<2xf32>
// CHECK-NEXT: stablehlo.fft
// CHECK-NEXT: stablehlo.real
// CHECK-NEXT: stablehlo.bitcast_convert
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<2xbf16>
func.func private @spectrum(%x: tensor<2xf32>) -> tensor<2xf32> attributes {_from_xla_call_module} {
  %c = stablehlo.constant dense<[0.5, 3.14159]> : tensor<2xf32>
  %0 = stablehlo.multiply %x, %c : tensor<2xf32>
  %1 = stablehlo.fft %0, type = RFFT, length = [2] : (tensor<2xf32>) -> tensor<2xcomplex<f32>>
  %2 = stablehlo.real %1 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %3 = stablehlo.bitcast_convert %2 : (tensor<2xf32>) -> tensor<2xi32>
  %4 = stablehlo.convert %3 : (tensor<2xi32>) -> tensor<2xf32>
  return %4 : tensor<2xf32>
}

// CHECK-LABEL: func @main
// CHECK-NEXT: "tf.XlaCallModule"{{.*}} : (tensor<2xbf16>) -> tensor<2xbf16>
// CALL-LABEL: func @main(%arg0: tensor<2xf32>) -> tensor<2xf32>
// CALL-NEXT: "tf.Cast"
// CALL-NEXT: "tf.XlaCallModule"{{.*}} : (tensor<2xbf16>) -> tensor<2xbf16>
// CALL-NEXT: "tf.Cast"
// CALL: stablehlo.multiply {{.*}} : tensor<2xbf16>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], _entry_function = @spectrum, module = "", platforms = ["CPU"], version = 9 : i64} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
