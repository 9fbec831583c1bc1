// RUN: tfx-opt %s -tf-strip-tf-attributes | FileCheck %s --check-prefix=ALL
// RUN: tfx-opt %s -tf-strip-noinline-attribute | FileCheck %s --check-prefix=NOINLINE

// ALL: module attributes {my.level = 2 : i64} {
// ALL-NEXT: func @layer(%arg0: i32 {my.role = "input"}) -> i32 attributes {my.kept} {
// NOINLINE: attributes {my.kept, my.shape = #tf_type.shape<2>} {
module attributes {my.level = 2, tf.devices = []} {
  func.func @layer(%x: i32 {my.role = "input", tf.device = "/cpu:0"}) -> (i32 {tf.device = "/cpu:0"})
      attributes {my.kept, my.shape = #tf_type.shape<2>, tf._noinline = true} {
    return %x : i32
  }
}
