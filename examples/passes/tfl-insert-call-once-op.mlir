module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    %first = arith.constant dense<7> : tensor<i32>
    %count = "tfl.var_handle"() {shared_name = "count"} : () -> tensor<!tf_type.resource<tensor<i32>>>
    "tfl.assign_variable"(%count, %first) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    return
  }
  func.func @get() -> (tensor<i32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["get"]} {
    %count = "tfl.var_handle"() {shared_name = "count"} : () -> tensor<!tf_type.resource<tensor<i32>>>
    %y = "tfl.read_variable"(%count) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
    return %y : tensor<i32>
  }
}
