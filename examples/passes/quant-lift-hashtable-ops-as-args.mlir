module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@fill]} : () -> ()
  func.func @fill() attributes {tf_saved_model.exported_names = ["fill"]} {
    %ids = "tf.HashTableV2"() {shared_name = "ids", key_dtype = i32, value_dtype = i32} : () -> tensor<!tf_type.resource>
    return
  }
  func.func private @look_up() {
    %ids = "tf.HashTableV2"() {shared_name = "ids", key_dtype = i32, value_dtype = i32} : () -> tensor<!tf_type.resource>
    return
  }
  func.func @main() attributes {tf_saved_model.exported_names = ["main"]} {
    "tf.StatefulPartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @look_up} : () -> ()
    return
  }
}
