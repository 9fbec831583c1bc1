// RUN: tfx-opt %s -symbol-dce -o %t
// RUN: FileCheck %s < %t
// RUN: not grep @dead %t

// CHECK: func.func @entry
func.func @entry() {
  "tf.Op"() {deep = [{f = #tf_type.func<@through_attribute, {}>}], nested = @library::@member} : () -> ()
  return
}

// CHECK: func.func private @through_attribute
func.func private @through_attribute() {
  call @through_call() : () -> ()
  return
}

// CHECK: func.func private @through_call
func.func private @through_call()

func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  call @dead_callee() : () -> ()
  return
}
func.func nested @dead_callee()

// CHECK: module @library
// CHECK-NEXT: func.func nested @member
module @library attributes {sym_visibility = "private"} {
  func.func nested @member()
  func.func private @dead_member()
}
