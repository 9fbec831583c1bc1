// An op of an unknown dialect in its custom syntax cannot be parsed, and the error offers no way out.
// The error gives the place, names the dialect and says to print the file in generic form.
// RUN: not tfx-opt %s 2>&1 | FileCheck %s
// RUN: not tfx-opt %s --allow-unregistered-dialect 2>&1 | FileCheck %s

// CHECK-DAG: tosa
// CHECK-DAG: generic

func.func @sum(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  // CHECK-DAG: .mlir:11:{{[0-9]+}}
  %sum = tosa.add %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %sum : tensor<2xf32>
}
