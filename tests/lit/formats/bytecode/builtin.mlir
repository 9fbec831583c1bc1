// RUN: tfx-opt %s --allow-unregistered-dialect --mlir-print-debuginfo -o %t.direct.mlir
// RUN: tfx-opt %s --allow-unregistered-dialect -o %t.mlirbc
// RUN: tfx-opt %s --allow-unregistered-dialect --emit-bytecode --emit-bytecode-version=0 | tfx-opt --allow-unregistered-dialect | FileCheck %s
// RUN: not tfx-opt %t.mlirbc 2>&1 | FileCheck %s --check-prefix=UNREGISTERED
// RUN: not tfx-opt %s --emit-bytecode-version=1 2>&1 | FileCheck %s --check-prefix=ALONE
// RUN: not tfx-opt %s --allow-unregistered-dialect --emit-bytecode --emit-bytecode-version=7 2>&1 | FileCheck %s --check-prefix=NEWER
// RUN: tfx-opt %t.mlirbc --allow-unregistered-dialect --mlir-print-debuginfo | diff - %t.direct.mlir

// UNREGISTERED: error: cannot read this bytecode from tfx-opt: at byte {{[0-9]+}}, operation 'my.numbers' belongs to the unregistered dialect 'my'
// ALONE: --emit-bytecode-version does nothing without --emit-bytecode
// NEWER: MLIR bytecode has the versions 0 to 6, and not 7

// CHECK: "my.numbers"() {a = -3 : i4, b = 200 : ui8, c = -9223372036854775808 : i64, d = -2 : i128, e = true, f = 7 : index, g = -0.000000e+00 : f64, h = 1.500000e+00 : f80, i = 2.000000e+00 : f8E5M2, j = -70000 : si32}
"my.numbers"() {a = -3 : i4, b = 200 : ui8, c = -9223372036854775808, d = -2 : i128, e = true, f = 7 : index, g = -0.0, h = 1.5 : f80, i = 2.0 : f8E5M2, j = -70000 : si32} : () -> ()
// CHECK: a = dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>, b = dense<true> : tensor<20xi1>, c = dense<[-8, 7]> : tensor<2xi4>
"my.tensors"() {a = dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>, b = dense<true> : tensor<20xi1>, c = dense<[-8, 7]> : tensor<2xi4>, d = dense<> : tensor<0xf32>, e = dense<(1.0, 2.0)> : tensor<complex<f32>>, f = dense<["a", "\00\FF"]> : tensor<2x!my.text>, g = dense<"a"> : tensor<2x!my.text>, h = sparse<[[0, 1]], [5]> : tensor<2x2xi32>, i = dense<[1.0, 2.0]> : tensor<2xtf32>, j = dense<[1, -2]> : vector<2xi24>} : () -> ()
// CHECK: "my.others"() <{kept = 1 : i64}> {a = array<i1: true, false>, b = array<f32: 1.500000e+00>, c = array<i64>, d = @a::@b::@c, e = "x" : i32, f
"my.others"() <{kept = 1}> {a = array<i1: true, false>, b = array<f32: 1.5>, c = array<i64>, d = @a::@b::@c, e = "x" : i32, f, g = [distinct[0]<1>, distinct[1]<1>, distinct[0]<1>], h = affine_map<(d0) -> (d0 + 1)>, i = #my.thing<"a">, j = loc("somewhere")} : () -> ()
// CHECK: "my.types"() {all = [memref<?x2xf32>, memref<2xf32, strided<[2]>, 1>, memref<*xf32>, memref<*xf32, 2>, vector<2x[4]xi8>, tuple<none, f128>, tensor<*xbf16>, tensor<?x1xf16, "e">, (i0) -> ()]}
"my.types"() {all = [memref<?x2xf32>, memref<2xf32, strided<[2]>, 1>, memref<*xf32>, memref<*xf32, 2>, vector<2x[4]xi8>, tuple<none, f128>, tensor<*xbf16>, tensor<?x1xf16, "e">, (i0) -> ()]} : () -> ()
"my.place"() : () -> () loc(callsite("f"("a.py":1:2 to :9) at fused<"why">["b.py":3:4 to 5:6, "g"]))
"my.place"() : () -> () loc(fused["a.py":1:2, "h"])

// CHECK: "my.uses"(%[[LATER:.*]]) ({
// CHECK: %[[LATER]] = "my.defines"
"my.uses"(%later) ({
  "my.inner"(%later) : (i32) -> ()
}, {}) : (i32) -> ()
%later = "my.defines"() : () -> i32

// CHECK: dense_resource<weights>
// CHECK: weights: "0x100000000100000002000000"
// CHECK: flag: true,
// CHECK: note: "a\22b"
"my.resources"() {a = dense_resource<weights> : tensor<2xi32>, b = dense_resource<__elided__> : tensor<9xi32>} : () -> ()

{-#
  dialect_resources: { builtin: { weights: "0x100000000100000002000000" } },
  external_resources: { mine: { flag: true, note: "a\22b" } }
#-}
