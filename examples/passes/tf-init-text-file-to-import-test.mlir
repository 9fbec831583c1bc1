func.func @init() {
  %file = "tf.Const"() {value = dense<"%FILE_PLACEHOLDER"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64, shared_name = "words"} : () -> tensor<!tf_type.resource>
  "tf.InitializeTableFromTextFileV2"(%table, %file) {key_index = -2, value_index = -1} : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
  return
}
