// RUN: tfx-opt %s -tf-cut-signatures=outputs=first | FileCheck %s --check-prefix=HEAD
// RUN: tfx-opt %s -tf-cut-signatures=inputs=h=first | FileCheck %s --check-prefix=TAIL

// Each half keeps its own guard.
// HEAD: -> (tensor<f32> {tf_saved_model.index_path = ["first"]})
// HEAD-NEXT: message = "before"
// HEAD-NEXT: "tf.Neg"
// HEAD-NEXT: return
// TAIL: @f(%arg0: tensor<f32> {tf_saved_model.index_path = ["h"]}) ->
// TAIL-NEXT: "tf.Exp"(%arg0)
// TAIL-NEXT: message = "after"
// TAIL-NEXT: return
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["f"]} {
    %0 = "tf.CheckNumerics"(%x) {message = "before"} : (tensor<f32>) -> tensor<f32> loc("m/before")
    %1 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("m/first/Neg")
    %2 = "tf.Exp"(%1) : (tensor<f32>) -> tensor<f32> loc("m/second/Exp")
    %3 = "tf.CheckNumerics"(%2) {message = "after"} : (tensor<f32>) -> tensor<f32> loc("m/after")
    return %2 : tensor<f32>
  }
}
