// RUN: tfx-opt %s -tf-tpu-dynamic-layout-pass | FileCheck %s

!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// CHECK-LABEL: func.func @replicas(
// CHECK: metadata = "\0A\04\08\01H\01 \01"
// CHECK: %[[LAYOUT:.*]] = "tf.TPUGetLayoutOp"(%{{.*}}#1) <{index = 0 : i64, is_output = false}>
// CHECK: %[[FIRST:.*]] = "tf.TPUCopyWithLayout"(%{{.*}}, %[[LAYOUT]]) {device = "/device:TPU:0"}
// CHECK-NEXT: %[[SECOND:.*]] = "tf.TPUCopyWithLayout"(%{{.*}}, %[[LAYOUT]]) {device = "/device:TPU:1"}
// CHECK-NEXT: tf_device.replicate([%[[FIRST]], %[[SECOND]]] as
func.func @replicas(%data: tensor<!tf_type.resource> {tf.device = "/device:CPU:0"}) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x0 = "tf.IteratorGetNext"(%data) : (tensor<!tf_type.resource>) -> tensor<f32>
  %x1 = "tf.IteratorGetNext"(%data) : (tensor<!tf_type.resource>) -> tensor<f32>
  tf_device.replicate([%x0, %x1] as %x: tensor<f32>) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<f32>
  }
  return
}

// The copies would come before the layout is known.
// CHECK-LABEL: func.func @compiled_in_each_replica(
// CHECK-NOT: Layout
func.func @compiled_in_each_replica(%data: tensor<!tf_type.resource> {tf.device = "/device:CPU:0"}) {
  %x0 = "tf.IteratorGetNext"(%data) : (tensor<!tf_type.resource>) -> tensor<f32>
  %x1 = "tf.IteratorGetNext"(%data) : (tensor<!tf_type.resource>) -> tensor<f32>
  tf_device.replicate([%x0, %x1] as %x: tensor<f32>) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %compiled:2 = "tf_device.launch"() ({
      %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
      tf_device.return %compiled_status, %compiled_key : !status, !key
    }) {device = "/device:CPU:0"} : () -> (!status, !key)
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @iterator_with_no_device(
// CHECK-NOT: Layout
func.func @iterator_with_no_device(%data: tensor<!tf_type.resource>) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.IteratorGetNext"(%data) : (tensor<!tf_type.resource>) -> tensor<f32>
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  return
}
