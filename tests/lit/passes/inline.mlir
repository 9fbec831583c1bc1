// RUN: tfx-opt %s -split-input-file -inline=default-pipeline= | FileCheck %s
// RUN: tfx-opt %s -split-input-file -inline=inlining-threshold=0 | FileCheck %s --check-prefix=NEVER

// CHECK-LABEL: func @casts_and_devices
// CHECK-NEXT: %[[IN:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: %[[EXP:.*]] = "tf.Exp"(%[[IN]]) {device = "/job:train/device:CPU:0"}
// CHECK-NEXT: %[[COS:.*]] = "tf.Cos"(%[[EXP]]) {device = "/job:train/device:GPU:1"}
// CHECK-NEXT: %[[OUT:.*]] = "tf.Cast"(%[[COS]])
// CHECK-NEXT: return %[[OUT]]
// CHECK-NOT: func private
// NEVER: "tf.PartitionedCall"
func.func @casts_and_devices(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "tf.PartitionedCall"(%x) {f = @any_shape, device = "/job:train/device:CPU:0"} : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @any_shape(%x: tensor<*xf32>) -> tensor<*xf32> {
  %a = "tf.Exp"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  %b = "tf.Cos"(%a) {device = "/device:GPU:1"} : (tensor<*xf32>) -> tensor<*xf32>
  return %b : tensor<*xf32>
}

// -----

// Two copies of a seeded generator would give the same numbers, where two calls of one do not.
// CHECK-LABEL: func @must_stay
// CHECK-NEXT: call @draw
// CHECK-NEXT: call @draw
// CHECK-NEXT: "tf.LegacyCall"() <{f = @opted_out}>
// CHECK-NEXT: call @forever
// CHECK-NEXT: call @elsewhere
func.func @must_stay(%shape: tensor<1xi32>) {
  %a = func.call @draw(%shape) : (tensor<1xi32>) -> tensor<?xf32>
  %b = func.call @draw(%shape) : (tensor<1xi32>) -> tensor<?xf32>
  "tf.LegacyCall"() {f = @opted_out} : () -> ()
  func.call @forever() : () -> ()
  func.call @elsewhere() : () -> ()
  return
}
func.func private @draw(%shape: tensor<1xi32>) -> tensor<?xf32> {
  %r = "tf.RandomUniform"(%shape) {seed = 7} : (tensor<1xi32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func private @opted_out() attributes {tf._noinline = true} {
  return
}
func.func private @forever() {
  func.call @forever() : () -> ()
  return
}
func.func private @elsewhere()

// -----

// CHECK-LABEL: func @several_blocks
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK: cf.br ^bb3(%arg1 : i32)
// CHECK: cf.br ^bb3(%arg2 : i32)
// CHECK-NEXT: ^bb3(%[[PICKED:.*]]: i32):
// CHECK-NEXT: return %[[PICKED]]
func.func @several_blocks(%flag: i1, %a: i32, %b: i32) -> i32 {
  %picked = func.call @pick(%flag, %a, %b) : (i1, i32, i32) -> i32
  return %picked : i32
}
func.func private @pick(%flag: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %flag, ^yes, ^no
^yes:
  return %a : i32
^no:
  return %b : i32
}

// -----

// A cycle of three is unrolled a bounded number of times.
// CHECK-LABEL: func @rock
// CHECK-NEXT: call @
func.func @rock() {
  func.call @paper() : () -> ()
  return
}
func.func @paper() {
  func.call @scissors() : () -> ()
  return
}
func.func @scissors() {
  func.call @rock() : () -> ()
  return
}

// -----

// CHECK-LABEL: func @outer
// CHECK-NEXT: f = @library::@inner
func.func @outer() {
  "tf.PartitionedCall"() {f = @library::@inner} : () -> ()
  return
}
module @library {
  func.func @inner() {
    return
  }
}
