!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
func.func @main(%ids: tensor<i32>) -> tensor<i32> {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %splits = "tf.PrepareLookups"(%blank, %ids) {mini_batch_splits = ""} : (!key, tensor<i32>) -> tensor<i32>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<i32>) -> tensor<i32> { %y = \22tf.Neg\22(%x) : (tensor<i32>) -> tensor<i32> return %y : tensor<i32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%splits, %compiled#1) : (tensor<i32>, !key) -> tensor<i32>
    tf_device.return %out : tensor<i32>
  }) {device = "/device:TPU:0"} : () -> tensor<i32>
  return %y : tensor<i32>
}
