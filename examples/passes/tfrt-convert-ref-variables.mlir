func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %total = "tf.VariableV2"() {container = "", shared_name = "total", shape = #tf_type.shape<>} : () -> tensor<!tf_type.f32ref>
  %set = "tf.Assign"(%total, %x) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  %doubled = "tf.AssignAdd"(%set, %x) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  %0 = "tf.Neg"(%doubled) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  return %0 : tensor<f32>
}
