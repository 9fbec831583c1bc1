// The ops and types for which mlir-opt has encodings of its own. Inputs/dialects.mlirbc is what it writes of this file.
// RUN: tfx-opt %s --mlir-print-debuginfo -o %t.direct.mlir
// RUN: tfx-opt %s --emit-bytecode | tfx-opt --mlir-print-debuginfo -o %t.again.mlir
// RUN: tfx-opt %s -o %t.plain.mlir
// RUN: tfx-opt %S/Inputs/dialects.mlirbc -o %t.theirs.mlir
// RUN: diff %t.again.mlir %t.direct.mlir
// RUN: diff %t.theirs.mlir %t.plain.mlir

func.func private @quantized(!quant.any<i8>, !quant.any<u4<1:9>:f32>, !quant.calibrated<f32<-1.0:2.5>>, !quant.uniform<u8:f32, 0.5:128>,
  tensor<2x!quant.uniform<i8<-127:127>:f16:0, {0.5:-3, 0.25}>>, tensor<4x4x!quant.uniform<i8:f32:{0:2, 1:2}, {{1.000000e+00:1, 2.000000e+00}, {3.000000e+00, 4.000000e+00:-2}}>>)

func.func @branches(%flag: i1, %n: i32) -> i32 attributes {no_inline} {
  cf.cond_br %flag, ^a, ^b(%n : i32)
^a:
  cf.switch %n : i32, [default: ^b(%n : i32), 3: ^c]
^b(%m: i32):
  return %m : i32
^c:
  cf.cond_br %flag, ^a, ^c
}

func.func @passed_through(%x: tensor<4xf32>, %n: index, %f: f32) {
  %0 = "arith.truncf"(%f) <{roundingmode = 1 : i32}> : (f32) -> f16
  %1 = "arith.divsi"(%n, %n) <{isExact}> : (index, index) -> index
  %2 = "tensor.extract_slice"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 1>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<4xf32>) -> tensor<2xf32>
  %3 = "tensor.insert_slice"(%2, %x, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<2xf32>, tensor<4xf32>, index) -> tensor<4xf32>
  %4 = "tensor.pad"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0>, static_high = array<i64: 1>, static_low = array<i64: 2>}> ({
  ^bb0(%i: index):
    "tensor.yield"(%f) : (f32) -> ()
  }) : (tensor<4xf32>) -> tensor<7xf32>
  %5 = "tensor.concat"(%x, %x) <{dim = 0}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %6 = "shape.const_shape"() <{shape = dense<[1, 2]> : tensor<2xindex>}> : () -> tensor<2xindex>
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 4>}> ({
  ^bb0(%i: index):
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  return
}
