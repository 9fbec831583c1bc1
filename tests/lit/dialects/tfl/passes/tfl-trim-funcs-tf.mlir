// RUN: tfx-opt %s -tfl-trim-funcs-tf=trim-funcs-allowlist=serve,negate | FileCheck %s
// RUN: not tfx-opt %s -tfl-trim-funcs-tf=trim-funcs-allowlist=serve 2>&1 | FileCheck %s --check-prefix=DANGLING
// RUN: not tfx-opt %s -tfl-trim-funcs-tf=trim-funcs-allowlist=serv 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// CHECK-NOT: @square
// CHECK: func.func private @negate(
// CHECK-NOT: @square
// CHECK: func.func @main(
// DANGLING: error: negate is not in the funcs allowlist
// UNKNOWN: error: there is no function 'serv' to keep
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @square(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.Square"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func @serve(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = func.call @negate(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
