// RUN: tfx-opt %s -tf-stablehlo-restore-function-name -tf-stablehlo-insert-weight-param -tf-stablehlo-xla-call-module-to-call --check-semantics | FileCheck %s

// The original name is taken. The second call has other types than its function, and does not ask for int8 weights.
// CHECK-LABEL: func @dense(
// CHECK: "quantization.qcast"{{.*}} -> tensor<2x2x!quant.uniform<i8<-127:127>:f32:1, {1.000000e+00,2.000000e+00}>>
// CHECK-NOT: quantization.qcast
// CHECK: call @dense_0(
// CHECK: "tf.XlaCallModule"{{.*}}_entry_function = @dense_0
// CHECK: func private @dense_0(
func.func @dense(%x: tensor<1x2xf32>) -> tensor<?x2xf32> {
  %w = stablehlo.constant dense<[[127.0, -4.0], [8.0, 254.0]]> : tensor<2x2xf32>
  %v = stablehlo.constant dense<[[0.3, -0.7], [0.1, 0.9]]> : tensor<2x2xf32>
  %0 = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<1x2>], module = "", version = 9 : i64, _entry_function = @main_0, _original_entry_function = "dense", _quantization_method = "weight_only_ptq { input_quantized_types { key: 1 value { dimension_specs { } } } }"} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.XlaCallModule"(%0, %v) {Sout = [#tf_type.shape<?x2>], module = "", version = 9 : i64, _entry_function = @main_0} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  return %1 : tensor<?x2xf32>
}

func.func private @main_0(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
