// RUN: tfx-opt %s -split-input-file -tf-embedding-program-key -verify-diagnostics | FileCheck %s

!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// The op gets the key of the program that it feeds, not of the one before it.
// CHECK-LABEL: func.func @two_programs(
// CHECK: mlir_module = "first"
// CHECK: %[[SECOND:.*]]:2 = "tf_device.launch"
// CHECK-NEXT: mlir_module = "second"
// CHECK: "tf.PrepareLookups"(%[[SECOND]]#1, %arg0)
func.func @two_programs(%ids: tensor<f32>) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %first:2 = "tf_device.launch"() ({
    %first_status, %first_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "first"} : () -> (!status, !key)
    tf_device.return %first_status, %first_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.PrepareLookups"(%blank, %ids) {mini_batch_splits = ""} : (!key, tensor<f32>) -> tensor<f32>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "second"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  return
}

// The compilation needs a value of the same launch, so it goes between two halves of that.
// CHECK-LABEL: func.func @shape_from_the_same_launch(
// CHECK: %[[HEAD:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.Load"
// CHECK: "tf.Shape"(%[[HEAD]])
// CHECK-NEXT: %[[COMPILED:.*]]:2 = "tf_device.launch"
// CHECK: "tf.PrepareLookups"(%[[COMPILED]]#1, %[[HEAD]])
func.func @shape_from_the_same_launch() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %both:2 = "tf_device.launch"() ({
    %ids = "tf.Load"() : () -> tensor<f32>
    %x = "tf.PrepareLookups"(%blank, %ids) {mini_batch_splits = ""} : (!key, tensor<f32>) -> tensor<f32>
    tf_device.return %ids, %x : tensor<f32>, tensor<f32>
  }) {device = "/device:CPU:0"} : () -> (tensor<f32>, tensor<f32>)
  %shape = "tf.Shape"(%both#0) : (tensor<f32>) -> tensor<?xi64>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"(%shape) {metadata = "\0A\02\08\01 \01", mlir_module = "program"} : (tensor<?xi64>) -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  return
}

// -----

!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

func.func @shape_of_its_own_result(%ids: tensor<f32>) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  // expected-error @below {{needs the key of a program that cannot be compiled before 'tf.PrepareLookups' has run}}
  %x = "tf.PrepareLookups"(%blank, %ids) {mini_batch_splits = ""} : (!key, tensor<f32>) -> tensor<f32>
  %shape = "tf.Shape"(%x) : (tensor<f32>) -> tensor<?xi64>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"(%shape) {metadata = "\0A\02\08\01 \01", mlir_module = "program"} : (tensor<?xi64>) -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  return
}
