module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()
  func.func @start() attributes {tf_saved_model.exported_names = ["start"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.FillTables"() : () -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @main() attributes {tf_saved_model.exported_names = ["serve"]} {
    tf_executor.graph {}
    return
  }
}
