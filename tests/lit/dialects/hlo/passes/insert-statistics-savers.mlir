// RUN: tfx-opt %s -tf-stablehlo-insert-calibration-statistics-saver='aggregator-ops-to-ignore=skipped calibration-data-dir=seen' | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: "tf.StatefulPartitionedCall"{{.*}}@layer
// CHECK-NEXT: "tf.PartitionedCall"{{.*}}@ignored
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @layer} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.PartitionedCall"(%0) {f = @ignored} : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: func private @layer
// CHECK: "tf.CalibrationStatisticsSaver"{{.*}}ids = ["input"], output_file_path = "seen/layer_0.pb"
func.func private @layer(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0:4 = "tf.CustomAggregator"(%x) {calibration_method = 1 : i32, id = "input", max_percentile = 0.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<4xf32>) -> (tensor<4xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  return %0#0 : tensor<4xf32>
}

// CHECK-LABEL: func private @ignored
// CHECK-NOT: CalibrationStatisticsSaver
func.func private @ignored(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0:4 = "tf.CustomAggregator"(%x) {calibration_method = 1 : i32, id = "skipped", max_percentile = 0.0 : f32, min_percentile = 0.0 : f32, num_bins = 0 : i32} : (tensor<4xf32>) -> (tensor<4xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  return %0#0 : tensor<4xf32>
}
