func.func @main(%ids: tensor<2xi64>) -> tensor<2x!tf_type.string> {
  %keys = arith.constant dense<[0, 1]> : tensor<2xi64>
  %names = arith.constant dense<["cat", "dog"]> : tensor<2x!tf_type.string>
  %other = arith.constant dense<"other"> : tensor<!tf_type.string>
  %table = "tf.HashTableV2"() {key_dtype = i64, value_dtype = !tf_type.string, shared_name = "labels"} : () -> tensor<!tf_type.resource>
  "tf.LookupTableImportV2"(%table, %keys, %names) : (tensor<!tf_type.resource>, tensor<2xi64>, tensor<2x!tf_type.string>) -> ()
  %found = "tf.LookupTableFindV2"(%table, %ids, %other) : (tensor<!tf_type.resource>, tensor<2xi64>, tensor<!tf_type.string>) -> tensor<2x!tf_type.string>
  return %found : tensor<2x!tf_type.string>
}
