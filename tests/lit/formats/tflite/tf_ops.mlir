// RUN: not tfx-opt %s -o %t.refused.tflite 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not test -e %t.refused.tflite
// RUN: tfx-opt %s -emit-select-tf-ops -emit-custom-ops -o %t.tflite
// RUN: tfx-opt %t.tflite | FileCheck %s
// RUN: tfx-opt %t.tflite -input-arrays=erf -output-arrays=mine -experimental-prune-unreachable-nodes-unconditionally | FileCheck %s --check-prefix=CUT

// REFUSED: error: 'tf.Erf' op is neither a custom op nor a flex op
// REFUSED: error: 'tf.Mine' op is neither a custom op nor a flex op
// REFUSED: -emit-select-tf-ops
// REFUSED-NEXT: tf.Erf(tensor<2xf32>) -> (tensor<2xf32>)
// REFUSED-NEXT: -emit-custom-ops
// REFUSED-NEXT: tf.Mine(tensor<2xf32>) -> (tensor<2xf32>) : {n = 3 : i64}

// CHECK: "tfl.custom"(%arg0) <{custom_code = "FlexErf"
// CHECK: "tfl.custom"(%0) <{custom_code = "Mine", custom_option = #tfl<const_bytes : "0x6E0001030101010304022401">}>
// CHECK: "tfl.exp"(%1)

// CUT: {inputs = "erf", outputs = "mine"}
// CUT-NEXT: %0 = "tfl.custom"(%arg0) <{custom_code = "Mine"
// CUT-NEXT: return %0
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Erf"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("erf")
  %1 = "tf.Mine"(%0) {n = 3} : (tensor<2xf32>) -> tensor<2xf32> loc("mine")
  %2 = "tfl.exp"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
