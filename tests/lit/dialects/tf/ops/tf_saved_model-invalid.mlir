// RUN: tfx-opt %s --split-input-file --verify-diagnostics

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {filename = "assets/words", sym_name = "words"} : () -> ()
  // expected-error@+1 {{arg attributes should precede all 'tf_saved_model.bound_input'}}
  func.func @late(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words}, %x: tensor<i32> {tf_saved_model.index_path = ["x"]}) attributes {tf_saved_model.exported_names = ["late"]} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{expected to have type 'tensor<!tf_type.string>'}}
  func.func @open(%path: tensor<i32> {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["open"]} {
    return
  }
  "tf_saved_model.asset"() {filename = "assets/words", sym_name = "words"} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-note@+1 {{references this exported function}}
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    // expected-error@+1 {{exported function cannot be internally referenced}}
    call @serve() : () -> ()
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{requires a tensor type}}
  "tf_saved_model.global_tensor"() {sym_name = "w", type = i32} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{the initializer function does not exist}}
  "tf_saved_model.session_initializer"() {initializers = [@gone]} : () -> ()
}

// -----

// expected-error@+1 {{unknown tf_saved_model dialect result attribute 'tf_saved_model.bound_input'}}
func.func private @result() -> (tensor<i32> {tf_saved_model.bound_input = @w})

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error@+1 {{not allowed unless it is being under construction}}
  func.func @early(%w: tensor<!tf_type.resource> {tf.resource_name = "w"}) attributes {tf_saved_model.exported_names = ["early"]} {
    return
  }
}

// -----

// expected-error@+1 {{initializer_type should be on a func::FuncOp}}
module @model attributes {tf_saved_model.initializer_type = "init_op"} {
}
