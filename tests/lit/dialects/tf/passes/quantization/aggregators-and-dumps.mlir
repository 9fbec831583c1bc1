// RUN: tfx-opt %s -quant-lift-quantizable-spots-as-functions -quant-insert-custom-aggregation-ops=test-case=HISTOGRAM_PERCENTILE -quant-insert-custom-aggregation-ops --check-semantics | FileCheck %s
// RUN: tfx-opt %s -quant-convert-tf-custom-aggregator-op-to-quant-stats --check-semantics | FileCheck %s --check-prefix=STATS
// RUN: tfx-opt %s -quant-add-quantization-unit-loc -quant-lift-quantizable-spots-as-functions -quant-add-dump-tensor-op='debugger_type=float_per_layer log-dir=logs' --check-semantics | FileCheck %s --check-prefix=DUMP
// RUN: tfx-run %s --entry histogram | FileCheck %s --check-prefix=COUNTS

// A value between two layers is measured once, and a second run adds nothing.
// CHECK-LABEL: func @two_layers
// CHECK: "tf.CustomAggregator"(%arg0) {{.*}}"composite_matmul_fn_2_arg_0_calibration_method_3"{{.*}}num_bins = 512
// CHECK-NOT: "tf.CustomAggregator"
// CHECK: "tf.PartitionedCall"
// CHECK-NEXT: "tf.CustomAggregator"{{.*}}"composite_matmul_fn_1_arg_0_calibration_method_3"
// CHECK-NEXT: "tf.PartitionedCall"
// CHECK-NEXT: "tf.CustomAggregator"{{.*}}"composite_matmul_fn_1_calibration_method_3"
// CHECK-NEXT: return

// DUMP-LABEL: func @two_layers
// DUMP: %[[Q:.*]] = "tf.PartitionedCall"{{.*}}@composite_matmul_fn_2}> {_tfl_quant_trait
// DUMP-NEXT: %[[F:.*]] = "tf.PartitionedCall"{{.*}}@composite_matmul_fn_2_0}> :
// DUMP-NEXT: "tf.DumpTensor"(%[[Q]]) {{.*}}"quantized_tensor_data.pb", func_name = "two_layers", log_dir_path = "logs/composite_matmul_fn_2", node_name = "first"
// DUMP-NEXT: "tf.DumpTensor"(%[[F]]) {{.*}}"unquantized_tensor_data.pb"
// DUMP-NEXT: "tf.PartitionedCall"(%[[F]],
func.func @two_layers(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.0, -2.0], [0.5, 3.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc(fused["MatMul:", "first"])
  %1 = "tf.MatMul"(%0, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}

// STATS-LABEL: func @calibrated
// STATS-NEXT: %[[S:.*]] = "quantization.stats"(%arg0) <{layerStats = dense<[-1.000000e+00, 3.000000e+00]>
// STATS-NEXT: return %[[S]]
func.func @calibrated(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0:4 = "tf.CustomAggregator"(%x) {id = "a", min = -1.0 : f32, max = 3.0 : f32} : (tensor<2xf32>) -> (tensor<2xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  %1:4 = "tf.CustomAggregator"(%0#0) {id = "b", min = -1.0 : f32} : (tensor<2xf32>) -> (tensor<2xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  return %1#0 : tensor<2xf32>
}

// STATS-LABEL: func @histogram
// STATS: "tf.CustomAggregator"

// COUNTS: out0 {{.*}} -2
// COUNTS: out1 {{.*}} 5
// COUNTS: out2 {{.*}} 1 0 2 1 0 0 0 1
func.func @histogram() -> (tensor<f32>, tensor<f32>, tensor<8xi64>) {
  %x = "tf.Const"() {value = dense<[1.0, -2.0, 5.0, 0.1, 0.2]> : tensor<5xf32>} : () -> tensor<5xf32>
  %0:4 = "tf.CustomAggregator"(%x) {id = "x", num_bins = 8} : (tensor<5xf32>) -> (tensor<5xf32>, tensor<f32>, tensor<f32>, tensor<8xi64>)
  return %0#1, %0#2, %0#3 : tensor<f32>, tensor<f32>, tensor<8xi64>
}
