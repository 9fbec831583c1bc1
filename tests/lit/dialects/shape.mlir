// RUN: tfx-opt %s --mlir-print-op-generic | tfx-opt --canonicalize --check-semantics | FileCheck %s

// CHECK: %[[X:.*]] = shape.shape_of %arg0 : tensor<?x1xf32> -> tensor<2xindex>
// CHECK: %[[HOLDS:.*]] = shape.cstr_broadcastable %[[X]], %{{.*}} : tensor<2xindex>, tensor<1xindex>
// CHECK: shape.assuming %[[HOLDS]] -> (tensor<4xindex>) {
// CHECK: shape.broadcast %[[X]], %{{.*}} : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
// CHECK: shape.assuming_yield %{{.*}} : tensor<4xindex>
func.func @main(%x: tensor<?x1xf32>, %y: tensor<?xf32>) -> tensor<4xindex> {
  %of_x = shape.shape_of %x : tensor<?x1xf32> -> tensor<2xindex>
  %of_y = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
  %holds = shape.cstr_broadcastable %of_x, %of_y : tensor<2xindex>, tensor<1xindex>
  %0 = shape.assuming %holds -> (tensor<4xindex>) {
    %both = shape.broadcast %of_x, %of_y : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
    %joined = shape.concat %both, %of_x : tensor<2xindex>, tensor<2xindex> -> tensor<4xindex>
    shape.assuming_yield %joined : tensor<4xindex>
  }
  return %0 : tensor<4xindex>
}
