// RUN: tfx-opt %s -tf-drop-while-shape-invariant | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: tfx-opt %s -tf-drop-while-shape-invariant-in-device-cluster | FileCheck %s --check-prefixes=CHECK,CLUSTER

// ALL: is_stateless = true}>
// CLUSTER: is_stateless = true, shape_invariant}>
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: is_stateless = false}>
func.func @two_loops() {
  "tf.While"() {cond = @test, body = @step, is_stateless = true, shape_invariant} : () -> ()
  "tf_device.cluster"() ({
    "tf.While"() {cond = @test, body = @step, is_stateless = false, shape_invariant} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
func.func private @test() -> tensor<i1>
func.func private @step()
