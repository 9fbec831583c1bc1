!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%stored: !q) -> tensor<2xf32> {
  %x = "tfl.dequantize"(%stored) : (!q) -> tensor<2xf32>
  %handle = "tfl.var_handle"() {shared_name = "last"} : () -> tensor<!tf_type.resource>
  "tfl.assign_variable"(%handle, %x) : (tensor<!tf_type.resource>, tensor<2xf32>) -> ()
  %last = "tfl.read_variable"(%handle) : (tensor<!tf_type.resource>) -> tensor<2xf32>
  return %last : tensor<2xf32>
}
