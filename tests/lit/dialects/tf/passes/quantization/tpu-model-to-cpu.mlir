// RUN: tfx-opt %s -split-input-file -verify-diagnostics -quant-convert-tpu-model-to-cpu -quant-cast-bf16-ops-to-f32 | FileCheck %s

// CHECK-LABEL: func @serve
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0) {{.*}}f = @on_tpu
func.func @serve(%x: tensor<2xf32>) -> tensor<2xf32> {
  %core = "tf.TPUOrdinalSelector"() : () -> tensor<?xi32>
  %0 = "tf.TPUPartitionedCall"(%x, %core) {f = @on_tpu} : (tensor<2xf32>, tensor<?xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func private @on_tpu
// CHECK-NEXT: %[[Y:.*]] = "tf.Tanh"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: return %[[Y]]
func.func private @on_tpu(%x: tensor<2xf32>) -> tensor<2xf32> {
  "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 1} : () -> ()
  %0 = "tf.Cast"(%x) : (tensor<2xf32>) -> tensor<2xbf16>
  %1 = "tf.TPUReplicatedInput"(%0) : (tensor<2xbf16>) -> tensor<2xbf16>
  %2 = "tf.Tanh"(%1) {_tpu_replicate = "c", device = "/device:TPU:0"} : (tensor<2xbf16>) -> tensor<2xbf16>
  %3 = "tf.TPUReplicatedOutput"(%2) : (tensor<2xbf16>) -> tensor<2xbf16>
  %4 = "tf.Cast"(%3) : (tensor<2xbf16>) -> tensor<2xf32>
  return %4 : tensor<2xf32>
}

// -----

// CHECK-LABEL: func @depends_on_the_type
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %arg0)
// CHECK-NEXT: "tf.Bitcast"(%arg0)
func.func @depends_on_the_type(%x: tensor<2xbf16>, %v: tensor<!tf_type.resource<tensor<2xbf16>>>) -> tensor<2xi16> {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<2xbf16>>>, tensor<2xbf16>) -> ()
  %0 = "tf.Bitcast"(%x) : (tensor<2xbf16>) -> tensor<2xi16>
  return %0 : tensor<2xi16>
}

// -----

func.func @two_replicas(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{has several replicas}}
  %0 = "tf.TPUReplicatedInput"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
