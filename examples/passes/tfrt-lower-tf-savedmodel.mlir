// options: hoist-invariant-ops
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "scale", type = tensor<f32>, value = dense<4.0> : tensor<f32>} : () -> ()
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}, %scale: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @scale})
      -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.ReadVariableOp"(%scale) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %1 = "tf.Sqrt"(%0) : (tensor<f32>) -> tensor<f32>
    %2 = "tf.Mul"(%x, %1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    return %2 : tensor<f32>
  }
}
