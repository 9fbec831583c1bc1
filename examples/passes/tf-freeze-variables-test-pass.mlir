func.func @read() -> tensor<0xf32> {
  %v = "tf.VarHandleOp"() {shared_name = "var1"} : () -> tensor<!tf_type.resource<tensor<0xf32>>>
  %x = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<0xf32>>>) -> tensor<0xf32>
  return %x : tensor<0xf32>
}
