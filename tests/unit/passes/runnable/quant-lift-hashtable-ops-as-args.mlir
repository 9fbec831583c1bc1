!table = tensor<!tf_type.resource>
!ids = tensor<2xi32>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@fill]} : () -> ()
  func.func @fill() attributes {tf_saved_model.exported_names = ["fill"]} {
    %table = "tf.HashTableV2"() {shared_name = "ids", key_dtype = i32, value_dtype = i32} : () -> !table
    %keys = "tf.Const"() {value = dense<[0, 1]> : !ids} : () -> !ids
    %values = "tf.Const"() {value = dense<[7, 9]> : !ids} : () -> !ids
    "tf.LookupTableImportV2"(%table, %keys, %values) : (!table, !ids, !ids) -> ()
    return
  }
  func.func private @look_up(%keys: !ids) -> !ids {
    %table = "tf.HashTableV2"() {shared_name = "ids", key_dtype = i32, value_dtype = i32} : () -> !table
    %missing = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
    %found = "tf.LookupTableFindV2"(%table, %keys, %missing) : (!table, !ids, tensor<i32>) -> !ids
    return %found : !ids
  }
  func.func @main(%keys: !ids {tf_saved_model.index_path = ["keys"]}) -> (!ids {tf_saved_model.index_path = ["found"]})
      attributes {tf_saved_model.exported_names = ["main"]} {
    %found = "tf.StatefulPartitionedCall"(%keys) {config = "", config_proto = "", executor_type = "", f = @look_up} : (!ids) -> !ids
    return %found : !ids
  }
}
