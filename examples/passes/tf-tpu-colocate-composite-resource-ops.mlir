!var = tensor<!tf_type.resource<tensor<f32>>>
!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
func.func @main(%packed: !var) -> (tensor<f32>, tensor<f32>) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %xs:2 = tf_device.replicate(%packed as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}} {
    %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }
  return %xs#0, %xs#1 : tensor<f32>, tensor<f32>
}
