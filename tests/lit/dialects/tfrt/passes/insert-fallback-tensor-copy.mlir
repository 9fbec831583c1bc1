// RUN: tfx-opt %s -tfrt-insert-fallback-tensor-copy | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: %0 = tfrt_fallback_async.copy_if_small %arg0
// CHECK-NEXT: "tf.AddN"(%0, %0,
// CHECK-NEXT: "tf.Mul"(%1, %arg0)
func.func @main(%x: !tfrt_fallback.tf_tensor) -> !tfrt_fallback.tf_tensor {
  %0 = tfrt_fallback_async.executeop key(0) cost(9) device("/device:CPU:0") "tf.AddN"(%x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x) {N = 16, T = f32} : 1
  %1 = tfrt_fallback_async.executeop key(1) cost(3) device("/device:CPU:0") "tf.Mul"(%0, %x) {T = f32} : 1
  tfrt.return %1 : !tfrt_fallback.tf_tensor
}

// CHECK-LABEL: func @too_little_work
// CHECK-NOT: copy_if_small
func.func @too_little_work(%x: !tfrt_fallback.tf_tensor) -> !tfrt_fallback.tf_tensor attributes {tfrt.cost_threshold = 100} {
  %0 = tfrt_fallback_async.executeop key(0) cost(9) device("/device:CPU:0") "tf.AddN"(%x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x) {N = 16, T = f32} : 1
  %1 = tfrt_fallback_async.executeop key(1) cost(3) device("/device:CPU:0") "tf.Mul"(%0, %x) {T = f32} : 1
  tfrt.return %1 : !tfrt_fallback.tf_tensor
}
