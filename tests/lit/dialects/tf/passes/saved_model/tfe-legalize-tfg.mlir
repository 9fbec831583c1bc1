// RUN: tfx-opt %s -tfe-legalize-tfg --split-input-file --verify-diagnostics | FileCheck %s

// Nodes are put after their inputs, and functions become symbols.
// CHECK: tf.versions = {bad_consumers = [4 : i32], min_consumer = 2 : i32, producer = 9 : i32}
// CHECK-LABEL: func @main()
// CHECK: %[[X:.*]], %[[READY:.*]] = tf_executor.island wraps "tf.Placeholder"() {_mlir_name = "x", device = "/device:GPU:1"}
// CHECK-NEXT: tf_executor.island(%[[READY]]) wraps "tf.LegacyCall"(%[[X]]) <{_disable_call_shape_inference = false, f = @pass}>
// CHECK-NEXT: "tf.If"(%[[X]], %[[X]]) <{else_branch = @pass, is_stateless = true, then_branch = @pass}>
tfg.graph #tf_type.version<producer = 9, min_consumer = 2, bad_consumers = [4]> {
  %y, %called = pass(%x) [%ready] : (tensor<i1>) -> (tensor<i1>)
  %x, %ready = Placeholder device("/gpu:1") name("x") : () -> (tensor<i1>)
  %z, %chosen = StatelessIf(%x, %x) {then_branch = #tf_type.func<@pass, {}>, else_branch = #tf_type.func<@pass, {}>} : (tensor<i1>, tensor<i1>) -> (tensor<i1>)
}

// CHECK-LABEL: func private @pass(%arg0: tensor<i1> {tf.kept}) -> tensor<i1>
// CHECK: %[[EFFECT:.*]] = tf_executor.island wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.fetch %arg0, %[[EFFECT]] :
tfg.func private @pass(%x: tensor<i1> {tf.kept, tfg.name = "x"}) -> (tensor<i1> {tfg.name = "y"}) {
  %effect = NoOp [%x.ctl]
  return(%x) [%effect, %x.ctl] : tensor<i1>
}

// -----

// CHECK-LABEL: func @back_edge
// CHECK: %{{.*}}, %[[TOKEN:.*]], %{{.*}} = tf_executor.NextIteration.Source
// CHECK-NEXT: %[[MERGED:.*]], %{{.*}}, %{{.*}} = tf_executor.Merge
// CHECK-NEXT: %[[LATE:.*]] = tf_executor.island({{.*}}) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.NextIteration.Sink[%[[TOKEN]]] %[[MERGED]], %[[LATE]] :
tfg.func @back_edge(%start: tensor<f32>) {
  %merged:2, %m = Merge(%start, %next) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
  %next, %n = NextIteration(%merged#0) [%late] : (tensor<f32>) -> (tensor<f32>)
  %late = NoOp [%m]
  return
}

// -----

tfg.graph #tf_type.version<producer = 9, min_consumer = 2> {
  // expected-error@+1 {{is on a cycle that has no NextIteration}}
  %a = NoOp [%b]
  %b = NoOp [%a]
}

// -----

// expected-error@+1 {{is generic}}
tfg.func generic @untyped(%x: !tf_type.tensor) {
  return
}
