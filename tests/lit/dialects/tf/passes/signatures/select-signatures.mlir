// RUN: tfx-opt %s -tf-select-signatures=names=fed | FileCheck %s
// RUN: tfx-opt %s -tf-select-signatures=single | FileCheck %s --check-prefix=DEFAULT
// RUN: not tfx-opt %s -tf-select-signatures='single names=fed,serving_default' 2>&1 | FileCheck %s --check-prefix=TWO

// CHECK-NOT: @serving_default
// CHECK: func.func @fed(%arg0: tensor<f32> {tf_saved_model.index_path = ["rate"]})
// CHECK-NEXT: return %arg0
// DEFAULT: @serving_default
// DEFAULT-NOT: @fed
// TWO: error: this target holds one signature, not 2
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @serving_default() attributes {tf_saved_model.exported_names = ["serving_default"]} {
    return
  }
  func.func @fed() -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["fed"]} {
    %0 = "tf.Placeholder"() : () -> tensor<f32> loc("rate")
    return %0 : tensor<f32>
  }
}
