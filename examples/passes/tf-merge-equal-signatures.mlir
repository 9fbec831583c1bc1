module attributes {tf_saved_model.semantics} {
  func.func @serve(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %y = "tf.PartitionedCall"(%x) {config = "", config_proto = "", executor_type = "", f = @model} : (tensor<2xf32>) -> tensor<2xf32>
    return %y : tensor<2xf32>
  }
  func.func @serving_default(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serving_default"]} {
    %y = "tf.PartitionedCall"(%x) {config = "", config_proto = "", executor_type = "", f = @model} : (tensor<2xf32>) -> tensor<2xf32>
    return %y : tensor<2xf32>
  }
  func.func private @model(%x: tensor<2xf32>) -> tensor<2xf32> {
    %y = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    return %y : tensor<2xf32>
  }
}
