!text = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  func.func @init(%words: !text {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["init"]} {
    %path = "tf.VarHandleOp"() {shared_name = "path"} : () -> tensor<!tf_type.resource<!text>>
    "tf.AssignVariableOp"(%path, %words) : (tensor<!tf_type.resource<!text>>, !text) -> ()
    return
  }
  func.func @where() -> (!text {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["where"]} {
    %path = "tf.VarHandleOp"() {shared_name = "path"} : () -> tensor<!tf_type.resource<!text>>
    %text = "tf.ReadVariableOp"(%path) : (tensor<!tf_type.resource<!text>>) -> !text
    return %text : !text
  }
}
