// A table's asset would be a hazard, so this has one that is unused and one that must stay.
!text = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {sym_name = "unused", filename = "assets/unused.txt"} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  func.func @where(%unused: !text {tf_saved_model.bound_input = @unused}, %words: !text {tf_saved_model.bound_input = @words})
      -> (!text {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["where"]} {
    return %words : !text
  }
}
