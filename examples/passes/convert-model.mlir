module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "w", type = tensor<f32>, value = dense<3.0> : tensor<f32>} : () -> ()
  func.func @f(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}, %w: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @w}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %0 = "tf.ReadVariableOp"(%w) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %1 = "tf.Mul"(%x, %0) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    return %1 : tensor<2xf32>
  }
}
