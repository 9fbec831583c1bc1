!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
func.func @main(%ids: tensor<4xi32>, %used: tensor<i32>) -> tensor<4xi32> {
  %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = "func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> { return %x : tensor<4xi32> }"} : () -> (!status, !key)
  %x = "tf.TPUCopyWithDynamicShape"(%ids, %used) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %y = "tf.TPUExecute"(%x, %key) {device = "/device:TPU:1"} : (tensor<4xi32>, !key) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
