!optional = tensor<!tf_type.variant<tensor<2xf32>>>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %optional = "tf.OptionalFromValue"(%x) : (tensor<2xf32>) -> !optional
  %y = call @unwrap(%optional) : (!optional) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @unwrap(%optional: !optional) -> tensor<2xf32> {
  %value = "tf.OptionalGetValue"(%optional) : (!optional) -> tensor<2xf32>
  return %value : tensor<2xf32>
}
