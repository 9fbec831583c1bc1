// RUN: tfx-opt %s --split-input-file --pass-pipeline='func(strip-debuginfo)' | tfx-opt --split-input-file | FileCheck %s

// CHECK: func.func private @external(tensor<ui8>) -> tensor<complex<f32>>
func @external(tensor<!tf.uint8>) -> tensor<!tf.complex64>

// CHECK-LABEL: func.func @standard_ops
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = arith.addi %c1_i32, %c1_i32 : i32
// CHECK-NEXT: %1 = arith.cmpi slt, %0, %c1_i32 : i32
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<i1> to tensor<*xi1>
// CHECK-NEXT: %extracted = tensor.extract %arg0[] : tensor<i1>
// CHECK-NEXT: cf.cond_br %1, ^bb1, ^bb2
// CHECK: call @standard_ops(%arg0)
// CHECK-NEXT: cf.br ^bb2
func @standard_ops(%t: tensor<i1>) {
  %one = std.constant 1 : i32
  %two = addi %one, %one : i32
  %less = cmpi "slt", %two, %one : i32
  %loose = tensor_cast %t : tensor<i1> to tensor<*xi1>
  %bit = extract_element %t[] : tensor<i1>
  cond_br %less, ^again, ^done
^again:
  std.call @standard_ops(%t) : (tensor<i1>) -> ()
  br ^done
^done:
  std.return
}

// -----

// CHECK-LABEL: func.func @generic(%arg0: tensor<!tf_type.resource<tensor<!tf_type.string>>> {tf.name = "v"})
// CHECK-NEXT: %f = constant @generic
// CHECK-NEXT: "tf.Op"() {f = #tf_type.func<@generic, {}>, s = #tf_type.shape<2>}
!handle = type tensor<!tf.resource<tensor<!tf<"string">>>>
module {
  "func"() ({
  ^bb0(%v: !handle):
    %self = "std.constant"() {value = @generic} : () -> ((!handle) -> ())
    "tf.Op"() {f = #tf.func<@generic, {}>, s = #tf<"shape<2>">} : () -> ()
    "std.return"() : () -> ()
  }) {arg0 = {tf.name = "v"}, sym_name = "generic", type = (!handle) -> ()} : () -> ()
  module_terminator
}
