// RUN: tfx-opt %s -tf-set-input-shapes='batch-size=3 shapes="scale=2"' | FileCheck %s
// RUN: tfx-opt %s -tf-bind-inputs='values=scale=[1,0.5]' | FileCheck %s --check-prefix=BOUND
// RUN: not tfx-opt %s -tf-bind-inputs=values=scale=1e99 2>&1 | FileCheck %s --check-prefix=LARGE

// The values of a sparse tensor have no batch.
// CHECK: @f(%arg0: tensor<3x2xf32> {{.*}}%arg1: tensor<2xf32> {{.*}}%arg2: tensor<?xf32>
// CHECK-NEXT: "tf.Mul"{{.*}} -> tensor<3x2xf32>
// BOUND: @f(%arg0: tensor<?x2xf32> {tf_saved_model.index_path = ["x"]}, %arg1: tensor<?xf32> {tf_saved_model.index_path = ["s", "values"]})
// BOUND-NEXT: dense<[1.000000e+00, 5.000000e-01]>
// LARGE: error: the input 'scale' is a tensor<?xf32>, and cannot be 1e99: f32 cannot hold it
module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {
  func.func @f(%x: tensor<?x2xf32> {tf_saved_model.index_path = ["x"]}, %scale: tensor<?xf32> {tf_saved_model.index_path = ["scale"]}, %s: tensor<?xf32> {tf_saved_model.index_path = ["s", "values"]}) -> (tensor<?x2xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["f"]} {
    %y = "tf.Mul"(%x, %scale) : (tensor<?x2xf32>, tensor<?xf32>) -> tensor<?x2xf32>
    return %y : tensor<?x2xf32>
  }
}
