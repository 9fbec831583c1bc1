// RUN: tfx-translate --interpret %s --args='[dense<[1, -2]> : tensor<2xi4>]' --interpreter-print-dense | FileCheck %s
// RUN: not tfx-translate --interpret %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not tfx-translate --interpret %s --args='[1]' 2>&1 | FileCheck %s --check-prefix=NUMBER

// CHECK: dense<[-1, 2]> : tensor<2xi4>
// MISSING: error: {{.*}}in0
// NUMBER: error: expected dense elements attribute
func.func @main(%x: tensor<2xi4>) -> tensor<2xi4> {
  %0 = stablehlo.negate %x : tensor<2xi4>
  return %0 : tensor<2xi4>
}
