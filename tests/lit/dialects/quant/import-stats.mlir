// RUN: echo 'entries { name: "halves:1" params { min_max { min: -1 max: 2 } } }' > %t
// RUN: echo 'entries { name_regex: "^h" params { min_max { min: 0 max: 1 } } params { min_max { min: -3 max: 0 } } meta { quantize_axis: 0 } }' >> %t
// RUN: tfx-opt %s -quant-import-stats=file=%t --check-semantics | FileCheck %s
// RUN: not tfx-opt %s -quant-import-stats --quant-test-stats='entries { nome: "a" }' 2>&1 | FileCheck %s --check-prefix=TEXT
// RUN: not tfx-opt %s -quant-import-stats --quant-test-stats='entries { name: "a" params { min_max { min: 1 } } }' 2>&1 | FileCheck %s --check-prefix=ORDER
// RUN: not tfx-opt %s -quant-import-stats=file=%t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: echo > %t.empty && not tfx-opt %s -quant-import-stats=file=%t.empty 2>&1 | FileCheck %s --check-prefix=EMPTY
// RUN: not tfx-opt %s --quant-test-stats= 2>&1 | FileCheck %s --check-prefix=ALONE

// TEXT: error: cannot read the ranges: {{.*}}nome
// ORDER: 'a' needs a finite min that is at most its max
// MISSING: missing:0:0: error: cannot read the ranges: No such file
// EMPTY: empty:0:0: error: cannot read the ranges: the file has no entries
// ALONE: --quant-test-stats does nothing without the flag --quant-import-stats

// CHECK-LABEL: @main
// CHECK: %[[HALVES:.*]]:2 = "tf.Split"
// CHECK-NEXT: %[[SECOND:.*]] = "quantfork.stats"(%[[HALVES]]#1) <{layerStats = dense<[-1.000000e+00, 2.000000e+00]>
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[HALVES]]#0, %[[SECOND]])
// CHECK-NEXT: "quantfork.stats"(%[[SUM]]) <{axis = 0 : i64, axisStats = {{.*}}, layerStats = dense<[-3.000000e+00, 1.000000e+00]>
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: return
func.func @main(%x: tensor<4xf32>) -> tensor<2xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("horizontal")
  %halves:2 = "tf.Split"(%axis, %x) : (tensor<i32>, tensor<4xf32>) -> (tensor<2xf32>, tensor<2xf32>) loc("halves")
  %sum = "tf.AddV2"(%halves#0, %halves#1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("head")
  %y = "tf.Neg"(%sum) : (tensor<2xf32>) -> tensor<2xf32> loc("other")
  return %y : tensor<2xf32>
}
