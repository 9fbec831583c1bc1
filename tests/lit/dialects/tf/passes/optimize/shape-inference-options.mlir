// RUN: tfx-opt %s '--tf-shape-inference=input-arg-shapes=?,3:' | FileCheck %s
// RUN: not tfx-opt %s --tf-shape-inference=input-arg-shapes=2,3 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not tfx-opt %s --tf-shape-inference=input-arg-shapes=2,3:4 2>&1 | FileCheck %s --check-prefix=RANK
// RUN: not tfx-opt %s --tf-shape-inference=input-arg-shapes=2x3: 2>&1 | FileCheck %s --check-prefix=SYNTAX
// RUN: not tfx-opt %s '--tf-shape-inference=input-arg-shapes=2,3: max-iterations=1' 2>&1 | FileCheck %s --check-prefix=LIMIT

// CHECK: @main(%arg0: tensor<?x3xf32>, %arg1: tensor<f32>) -> tensor<?x3xf32>
// COUNT: error: input-arg-shapes has 1 shapes, but @main has 2 arguments
// RANK: error: argument #1 has type 'tensor<f32>', which cannot take a shape of rank 1
// SYNTAX: error: '2x3' in input-arg-shapes is not a shape
// LIMIT: error: shape inference pass did not reach convergence after 1
module attributes {tf.versions = {producer = 1882 : i32}} {
  func.func @main(%x: tensor<*xf32>, %scale: tensor<f32>) -> tensor<*xf32> {
    %y = "tf.Mul"(%x, %scale) : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
}
