// options: saved-model-dir=models/tagger
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  func.func @init(%words: tensor<!tf_type.string> {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["init"]} {
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "words"} : () -> tensor<!tf_type.resource>
    "tf.InitializeTableFromTextFileV2"(%table, %words) {key_index = -2, value_index = -1} : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
    return
  }
}
