!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
func.func @main(%ids: tensor<4xi32>) -> tensor<4xi32> {
  %x = "tf.Abs"(%ids) : (tensor<4xi32>) -> tensor<4xi32>
  %status, %key = "tf._TPUCompileMlir"() {metadata = "", mlir_module = "func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> { return %x : tensor<4xi32> }"} : () -> (!status, !key)
  %y = "tf.TPUExecute"(%x, %key) : (tensor<4xi32>, !key) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
