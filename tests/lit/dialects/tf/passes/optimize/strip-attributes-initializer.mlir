// RUN: tfx-opt %s -tf-strip-tf-attributes --verify-diagnostics

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()
  // expected-error@+1 {{is an initializer, which the SavedModel could not name}}
  func.func @start() attributes {tf_saved_model.exported_names = ["start"]} {
    return
  }
}
