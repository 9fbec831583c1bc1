module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  func.func @serve(%bias: tensor<!tf_type.resource> {tf.resource_name = "dense/bias"}) attributes {tf_saved_model.exported_names = ["serve"]} {
    return
  }
}
