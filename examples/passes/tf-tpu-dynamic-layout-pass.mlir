!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
func.func @main(%data: tensor<!tf_type.resource> {tf.device = "/device:CPU:0"}) -> tensor<f32> {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.IteratorGetNext"(%data) : (tensor<!tf_type.resource>) -> tensor<f32>
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  return %y : tensor<f32>
}
