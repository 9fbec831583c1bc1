// RUN: tfx-opt --allow-unregistered-dialect %s -o %t.bef && cp %t.bef %t.data && tfx-opt %t.data --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: tfx-translate -mlir-to-bef --disable-optional-sections %s -o %t.bef && tfx-translate -bef-to-mlir %t.bef 2>&1 | FileCheck %s --check-prefix=BARE
// RUN: not tfx-opt %t.bef 2>&1 | FileCheck %s --check-prefix=REFUSED

// BARE: warning: Missing AttributeTypes, AttributeNames or RegisterTypes sections.
// BARE: "my.numbers"() {attr0 = #tfrt.unknown, attr1 = #tfrt.unknown, attr2 = #tfrt.unknown} : () -> none
// REFUSED: error: this BEF file lacks its optional sections

// CHECK: module @library attributes {tfrt.compiled}
// CHECK-NEXT: func.func private @entry(f32)
module @library attributes {tfrt.compiled} {
  func.func private @entry(f32)
}

// CHECK-LABEL: func @attributes
// CHECK-NEXT: {a = true, b = -0.000000e+00 : f64, c = 200 : ui8} : () -> tensor<?xf32> loc("scope/node"("model.py":3:4))
// CHECK-NEXT: {empty = [], mixed = [1 : i8, 2, ["two", @attributes], []], types = [i1, !corert.string], wide = [1, -2]}
// CHECK-NEXT: {none = dense<> : tensor<0x2xi8>, rows = dense<{{\[}}[1, 2], [3, 4]]> : tensor<2x2xi16>, splat = dense<true> : tensor<3xi1>}
// CHECK-NEXT: {any = #corert.shape<*>, scalar = #corert.shape<>, some = #corert.shape<?x0x7>}
// CHECK-NEXT: {code = @library::@entry, text = "a\00\FF"} : () -> () loc(callsite("inner" at fused["a", "b"]))
func.func @attributes() {
  %0 = "my.numbers"() {a = true, b = -0.0, c = 200 : ui8, _tfrt_cost = 9} : () -> tensor<?xf32> loc("scope/node"("model.py":3:4))
  "my.arrays"() {empty = [], mixed = [1 : i8, 2, ["two", @attributes], []], types = [i1, !corert.string], wide = [1, -2]} : () -> ()
  "my.tensors"() {none = dense<> : tensor<0x2xi8>, rows = dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>, splat = dense<true> : tensor<3xi1>} : () -> ()
  "my.shapes"() {any = #corert.shape<*>, scalar = #corert.shape<>, some = #corert.shape<?x0x7>} : () -> ()
  "my.others"() {code = @library::@entry, text = "a\00\FF"} : () -> () loc(callsite("inner" at fused["a", "b"]))
  tfrt.return
}

// CHECK-LABEL: func @functions
// CHECK-SAME: attributes {tfrt.sync}
// CHECK-NEXT: tfrt.cond %arg0 @attributes @other()
// CHECK-NEXT: tfrt.case %arg1 [@other]()
// CHECK-NEXT: "my.call"() {callee = @other}
// CHECK-NEXT: tfrt_test.test_cost %arg1 {_tfrt_cost = 1 : i64, id = 4 : i64}
// CHECK: func.func private @other() attributes {tfrt.native}
func.func @functions(%go: i1, %n: i32) attributes {tfrt.sync} {
  tfrt.cond %go @attributes @other() : () -> ()
  tfrt.case %n [@other]() : () -> ()
  "my.call"() {target = @other} : () -> ()
  %same = tfrt_test.test_cost %n {id = 4, _tfrt_cost = 50} : i32
  tfrt.return
}
func.func private @other() attributes {tfrt.native}
