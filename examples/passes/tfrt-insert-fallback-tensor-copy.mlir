func.func @main(%x: !tfrt_fallback.tf_tensor) -> !tfrt_fallback.tf_tensor {
  %0 = tfrt_fallback_async.executeop key(0) cost(9) device("/device:CPU:0") "tf.AddN"(%x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x) {N = 16, T = f32} : 1
  %1 = tfrt_fallback_async.executeop key(1) cost(3) device("/device:CPU:0") "tf.Mul"(%0, %x) {T = f32} : 1
  tfrt.return %1 : !tfrt_fallback.tf_tensor
}
