// RUN: tfx-opt %s -tf-replica-id-to-device-ordinal -tf-tpu-device-propagation -tf-tpu-colocate-splits | FileCheck %s

module attributes {tf.devices = ["/device:TPU:0", "/device:TPU:1", "/device:TPU:2", "/device:CPU:0"]} {
  // CHECK-LABEL: func @ordinals
  // CHECK-NEXT: device_ordinal = 1 : i64}> {_xla_replica_id = 4
  // CHECK-NEXT: device_ordinal = 0 : i64}> {_xla_replica_id = 5
  func.func @ordinals(%mode: tensor<!tf_type.string>) {
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%mode) {_xla_replica_id = 4, device_ordinal = -1} : (tensor<!tf_type.string>) -> ()
    "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%mode) {_xla_replica_id = 5, device_ordinal = 0} : (tensor<!tf_type.string>) -> ()
    return
  }

  // CHECK-LABEL: func @propagation
  // CHECK-SAME: -> (tensor<f32> {tf.device = "/device:TPU:2"}, tensor<f32>)
  // CHECK: tf_executor.Enter {{.*}} {device = "/device:TPU:2"}
  // CHECK: "tf.Identity"(%{{.*}}) {device = "/device:TPU:2"}
  // CHECK: "tf.IdentityN"(%arg0, %arg1) :
  func.func @propagation(%x: tensor<f32> {tf.device = "/device:TPU:2"}, %y: tensor<f32> {tf.device = "/device:CPU:0"}) -> (tensor<f32>, tensor<f32>) {
    %results:2 = tf_executor.graph {
      %in:2 = tf_executor.Enter %x frame "loop" : tensor<f32>
      %same:2 = tf_executor.island wraps "tf.Identity"(%in#0) : (tensor<f32>) -> tensor<f32>
      %mixed:3 = tf_executor.island wraps "tf.IdentityN"(%x, %y) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
      tf_executor.fetch %same#0, %mixed#0 : tensor<f32>, tensor<f32>
    }
    return %results#0, %results#1 : tensor<f32>, tensor<f32>
  }

  // CHECK-LABEL: func @splits
  // CHECK: "tf.Split"({{.*}}) {_class = ["loc:@reader"]}
  // CHECK: "tf.Split"({{.*}}) {device = "/device:CPU:0"}
  func.func @splits(%axis: tensor<i32>) {
    tf_executor.graph {
      %rows:2 = tf_executor.island wraps "tf.Read"() {_class = ["loc:@reader"]} : () -> tensor<?xf32>
      %free:2 = tf_executor.island wraps "tf.Split"(%axis, %rows#0) : (tensor<i32>, tensor<?xf32>) -> tensor<?xf32>
      %placed:2 = tf_executor.island wraps "tf.Split"(%axis, %rows#0) {device = "/device:CPU:0"} : (tensor<i32>, tensor<?xf32>) -> tensor<?xf32>
    }
    return
  }
}
