// RUN: tfx-opt %s -tfl-prepare-quantize="input-ranges=-1.0|50.0,|" | FileCheck %s
// RUN: tfx-opt %s -tfl-prepare-quantize="input-ranges=-32767|1,| quantize-signed activation-number-of-bits=16" | FileCheck %s --check-prefix=WIDE
// RUN: tfx-opt %s -tfl-prepare-quantize="input-ranges=0|1,| disable-set-input-nodes-quantization-params" | FileCheck %s --check-prefix=NONE
// RUN: not tfx-opt %s -tfl-prepare-quantize="input-ranges=0|1" 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not tfx-opt %s -tfl-prepare-quantize="input-ranges=1|0,|" 2>&1 | FileCheck %s --check-prefix=ORDER
// RUN: not tfx-opt %s -tfl-prepare-quantize="activation-number-of-bits=5" 2>&1 | FileCheck %s --check-prefix=BITS

// CHECK: "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<u8:f32, 2.000000e-01:5>>}>
// CHECK: tfl.add %{{[0-9]+}}, %arg1
// WIDE: "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<i16:f32, 1.000000e+00>>}>
// NONE: tfl.add %arg0, %arg1
// COUNT: error: input-ranges has 1 ranges, but @main has 2 arguments
// ORDER: error: each of input-ranges must be min|max, such as -1.0|1.0, but one is '1|0'
// BITS: error: activation-number-of-bits must be 8 or 16, not 5
func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tfl.add %x, %y {fused_activation_function = "NONE"} : tensor<2xf32>
  return %0 : tensor<2xf32>
}
