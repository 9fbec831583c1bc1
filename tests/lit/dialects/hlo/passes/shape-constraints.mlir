// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-stablehlo-convert-shape-to-stablehlo-with-constraints -shape-legalize-to-stablehlo -canonicalize --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK: stablehlo.get_dimension_size
// CHECK-NOT: index
// CHECK: stablehlo.custom_call @shape_assertion
// CHECK-NEXT: stablehlo.add
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %shape = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
  %witness = shape.cstr_broadcastable %shape, %shape : tensor<1xindex>, tensor<1xindex>
  %0 = shape.assuming %witness -> (tensor<?xf32>) {
    %sum = stablehlo.add %x, %x : tensor<?xf32>
    shape.assuming_yield %sum : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// -----

func.func @unranked(%shape: tensor<?xindex>) {
  // expected-error@+1 {{it needs two shapes of known rank}}
  %witness = shape.cstr_broadcastable %shape, %shape : tensor<?xindex>, tensor<?xindex>
  return
}
