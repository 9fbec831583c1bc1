// RUN: tfx-opt %s -tf-saved-model-declare-signatures --split-input-file --verify-diagnostics --check-semantics | FileCheck %s

// CHECK-LABEL: module @several attributes {tf_saved_model.semantics}
// CHECK: func @main(%arg0: tensor<f32> {tf_saved_model.index_path = ["x"]})
// CHECK-SAME: ["y_1"]
// CHECK-SAME: ["y_1_1"]
// CHECK-SAME: exported_names = ["serving_default"]
// CHECK-NEXT: tf.StatefulPartitionedCall
// CHECK-SAME: f = @[[BODY:negate_[0-9]+]]
// CHECK: func @negate(%arg0: tensor<f32> {tf_saved_model.index_path = ["input_0"]})
// CHECK-SAME: exported_names = ["negate"]
// CHECK-NEXT: f = @[[BODY]]
// CHECK-SAME: _XlaMustCompile = true
// CHECK: func private @[[BODY]](%arg0: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true}
module @several {
  func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) attributes {tf.entry_function = {inputs = "x:0", outputs = "y:1,y:1"}} {
    %y = func.call @negate(%x) : (tensor<f32>) -> tensor<f32>
    return %y, %y : tensor<f32>, tensor<f32>
  }
  func.func @negate(%x: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true} {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

// A signature that is called `main` keeps its name and keys.
// CHECK-LABEL: module @declared
// CHECK: index_path = ["scores"]
// CHECK-SAME: exported_names = ["main"]
module @declared attributes {tf_saved_model.semantics} {
  func.func @main() -> (tensor<f32> {tf_saved_model.index_path = ["scores"]}) attributes {tf_saved_model.exported_names = ["main"]} {
    %y = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @below {{@main holds parts of a model that run at different times}}
  func.func @main() attributes {tf_saved_model.exported_names = ["main"]} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.NoOp"() : () -> () loc("init_op_tables")
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
}
