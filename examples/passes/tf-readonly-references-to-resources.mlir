func.func @main() -> tensor<3xf32> {
  %bias = "tf.VariableV2"() {container = "", shape = #tf_type.shape<3>, shared_name = "bias"} : () -> tensor<3x!tf_type.f32ref>
  %value = "tf.Identity"(%bias) : (tensor<3x!tf_type.f32ref>) -> tensor<3xf32>
  return %value : tensor<3xf32>
}
