// RUN: tfx-opt %s --xla-legalize-tf --shape-legalize-to-stablehlo --check-semantics | FileCheck %s
// RUN: echo 'func.func @f(%%x: tensor<*xf32>) -> tensor<?xindex> { %%0 = shape.shape_of %%x : tensor<*xf32> -> tensor<?xindex> return %%0 : tensor<?xindex> }' \
// RUN:   | not tfx-opt --shape-legalize-to-stablehlo 2>&1 | FileCheck %s --check-prefix=UNRANKED

// UNRANKED: error: failed to legalize operation 'shape.shape_of': the rank of an operand is unknown

// CHECK-LABEL: func @batches(
// CHECK: stablehlo.get_dimension_size %arg0, dim = 0
// CHECK: stablehlo.select
// CHECK-NOT: index>
// CHECK: "mhlo.dot_general"
func.func @batches(%x: tensor<?x2x3xf32>, %y: tensor<?x3x2xf32>) -> tensor<?x2x2xf32> {
  %0 = "tf.BatchMatMulV2"(%x, %y) : (tensor<?x2x3xf32>, tensor<?x3x2xf32>) -> tensor<?x2x2xf32>
  return %0 : tensor<?x2x2xf32>
}

// CHECK-LABEL: func @constraints(
// CHECK-NOT: shape.{{cstr|assuming}}
// CHECK: mhlo.select
func.func @constraints(%flags: tensor<?xi1>, %x: tensor<?x2xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %0 = "tf.Select"(%flags, %x, %y) : (tensor<?xi1>, tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: func @as_numbers(
// CHECK: stablehlo.convert {{.*}} -> tensor<2xi64>
func.func @as_numbers(%x: tensor<?x2xf32>) -> tensor<2xi64> {
  %0 = "tf.Shape"(%x) : (tensor<?x2xf32>) -> tensor<2xi64>
  return %0 : tensor<2xi64>
}
