// RUN: tfx-opt %s -chlo-legalize-to-stablehlo --check-semantics | FileCheck %s
// RUN: tfx-opt %s -chlo-legalize-to-stablehlo=shape-ops=false --check-semantics | FileCheck %s --check-prefix=PLAIN
// RUN: tfx-opt %s -chlo-legalize-to-hlo --check-semantics | FileCheck %s --check-prefix=MHLO

// CHECK-LABEL: func @static_shapes
// CHECK-NEXT: %[[SPREAD:.*]] = stablehlo.broadcast_in_dim %arg1, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[FLAGS:.*]] = stablehlo.compare LT, %arg0, %[[SPREAD]], TOTALORDER
// CHECK-NEXT: %[[OTHER:.*]] = stablehlo.broadcast_in_dim %arg2, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
// CHECK-NEXT: stablehlo.select %[[FLAGS]], %arg0, %[[OTHER]]
// MHLO: mhlo.compare LT
func.func @static_shapes(%x: tensor<2x3xf32>, %y: tensor<2xf32>, %z: tensor<f32>) -> tensor<2x3xf32> {
  %0 = chlo.broadcast_compare %x, %y {broadcast_dimensions = array<i64: 0>, comparison_direction = #chlo<comparison_direction LT>, compare_type = #chlo<comparison_type TOTALORDER>} : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xi1>
  %1 = chlo.broadcast_select %0, %x, %z : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func @dynamic_shapes
// CHECK: shape.cstr_broadcastable
// CHECK: shape.assuming
// CHECK: stablehlo.subtract
// PLAIN-LABEL: func @dynamic_shapes
// PLAIN-NOT: shape.
// PLAIN: stablehlo.get_dimension_size %arg0, dim = 0
// PLAIN: stablehlo.dynamic_broadcast_in_dim %arg1
// PLAIN-NOT: {{shape\.[a-z]|chlo\.}}
func.func @dynamic_shapes(%x: tensor<?x1xf32>, %y: tensor<?xf32>) -> tensor<?x?xf32> {
  %0 = chlo.broadcast_subtract %x, %y : (tensor<?x1xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  %1 = "chlo.constant_like"(%0) {value = 2.0 : f32} : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %2 = chlo.broadcast_next_after %0, %1 : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %3 = chlo.erf %2 : tensor<?x?xf32> -> tensor<?x?xf32>
  return %3 : tensor<?x?xf32>
}

// CHECK-LABEL: func @narrow_floats
// CHECK-NEXT: stablehlo.convert %arg0 : (tensor<4xbf16>) -> tensor<4xf32>
// CHECK: stablehlo.atan2 {{.*}} : tensor<4xf32>
// CHECK: stablehlo.compare EQ
func.func @narrow_floats(%x: tensor<4xbf16>) -> (tensor<4xbf16>, tensor<4xi1>) {
  %0 = chlo.atan %x : tensor<4xbf16> -> tensor<4xbf16>
  %1 = chlo.is_inf %x : tensor<4xbf16> -> tensor<4xi1>
  return %0, %1 : tensor<4xbf16>, tensor<4xi1>
}

// CHECK-LABEL: func @top_k
// CHECK: stablehlo.dynamic_iota
// CHECK: stablehlo.sort
func.func @top_k(%x: tensor<?x5xi32>) -> (tensor<?x2xi32>, tensor<?x2xi32>) {
  %values, %indices = chlo.top_k(%x, k = 2) : tensor<?x5xi32> -> (tensor<?x2xi32>, tensor<?x2xi32>)
  return %values, %indices : tensor<?x2xi32>, tensor<?x2xi32>
}
