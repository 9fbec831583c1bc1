func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %state = "tfl.var_handle"() {container = "", shared_name = "state"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  %twice = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
  "tfl.assign_variable"(%state, %twice) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  %read = "tfl.read_variable"(%state) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
  return %read : tensor<2xf32>
}
