// RUN: tfx-opt %s -tf-functionalize-control-flow --check-semantics --split-input-file --verify-diagnostics 2>%t | FileCheck %s

// Both Merges become results of one If, though the second needs a value that is computed late.
// CHECK-LABEL: func @two_merges
// CHECK: %[[LATE:.*]], %{{.*}} = tf_executor.island wraps "tf.Exp"
// CHECK-NEXT: "tf.If"(%arg1, %arg0, %[[LATE]])
// CHECK-SAME: else_branch = @_functionalize_if_else_branch_1, is_stateless = true, then_branch = @_functionalize_if_then_branch_1
// CHECK-NEXT: tf_executor.fetch
// CHECK: func private @_functionalize_if_then_branch_1
// CHECK: "tf.Sin"(%arg0)
func.func @two_merges(%x: tensor<f32>, %p: tensor<i1>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %sin:2 = tf_executor.island wraps "tf.Sin"(%s#1) : (tensor<f32>) -> tensor<f32>
    %first:3 = tf_executor.Merge %s#0, %sin#0 : tensor<f32>
    %late:2 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
    %t:3 = tf_executor.Switch %late#0, %p : tensor<f32>
    %second:3 = tf_executor.Merge %sin#0, %t#0 : tensor<f32>
    tf_executor.fetch %first#0, %second#0 : tensor<f32>, tensor<f32>
  }
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// -----

// A later branch uses a random number from an earlier one, which hands it on and does not draw it twice.
// CHECK-LABEL: func @shared_between_branches
// CHECK: %[[FIRST:.*]]:2, %{{.*}} = tf_executor.island wraps "tf.If"
// CHECK: "tf.If"(%arg1, {{.*}}%[[FIRST]]#1
// CHECK: "tf.RandomUniform"
// CHECK-NOT: "tf.RandomUniform"
func.func @shared_between_branches(%x: tensor<2xf32>, %p: tensor<i1>) -> tensor<2xf32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<2xf32>
    %shape:2 = tf_executor.island wraps "tf.Shape"(%s#1) : (tensor<2xf32>) -> tensor<1xi32>
    %noise:2 = tf_executor.island wraps "tf.RandomUniform"(%shape#0) : (tensor<1xi32>) -> tensor<2xf32>
    %m:3 = tf_executor.Merge %s#0, %noise#0 : tensor<2xf32>
    %between:2 = tf_executor.island wraps "tf.Cos"(%m#0) : (tensor<2xf32>) -> tensor<2xf32>
    %t:3 = tf_executor.Switch %between#0, %p : tensor<2xf32>
    %mul:2 = tf_executor.island wraps "tf.Mul"(%t#1, %noise#0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %n:3 = tf_executor.Merge %t#0, %mul#0 : tensor<2xf32>
    tf_executor.fetch %n#0 : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}

// -----

// The shape of the variable is not fixed, so the While must not promise that it is. The unused Exit goes.
// CHECK-LABEL: func @growing
// CHECK: "tf.While"(%arg0, %arg1) <{body = @_functionalize_body_1, cond = @_functionalize_cond_1, is_stateless = true, parallel_iterations = 3 : i64, shape_invariant}>
// CHECK: func private @_functionalize_cond_1
// CHECK: "tf.Less"
// CHECK: func private @_functionalize_body_1
// CHECK: "tf.Size"
// CHECK: "tf.Fill"
func.func @growing(%x: tensor<1xi32>, %limit: tensor<i32>) -> tensor<?xi32> {
  %r = tf_executor.graph {
    %start:2 = tf_executor.Enter %x frame "grow" parallel_iterations 3 : (tensor<1xi32>) -> (tensor<?xi32>, !tf_executor.control)
    %bound:2 = tf_executor.Enter %limit frame "grow" parallel_iterations 3 constant : tensor<i32>
    %again:3 = tf_executor.NextIteration.Source : tensor<?xi32>
    %v:3 = tf_executor.Merge %start#0, %again#0 : tensor<?xi32>
    %size:2 = tf_executor.island wraps "tf.Size"(%v#0) : (tensor<?xi32>) -> tensor<i32>
    %less:2 = tf_executor.island wraps "tf.Less"(%size#0, %bound#0) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %go:2 = tf_executor.LoopCond %less#0 : tensor<i1>
    %s:3 = tf_executor.Switch %v#0, %go#0 : tensor<?xi32>
    %next:2 = tf_executor.island {
      %shape = "tf.Shape"(%s#1) : (tensor<?xi32>) -> tensor<1xi32>
      %twice = "tf.AddV2"(%shape, %shape) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
      %grown = "tf.Fill"(%twice, %size#0) : (tensor<1xi32>, tensor<i32>) -> tensor<?xi32>
      tf_executor.yield %grown : tensor<?xi32>
    }
    tf_executor.NextIteration.Sink[%again#1] %next#0 : tensor<?xi32>
    %out:2 = tf_executor.Exit %s#0 : tensor<?xi32>
    %unused:2 = tf_executor.Exit %s#0 : tensor<?xi32>
    tf_executor.fetch %out#0 : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// -----

func.func @dead_fetch(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    // expected-error @below {{cannot be functionalized: it takes a value that can be dead}}
    tf_executor.fetch %s#1 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

func.func @unrelated_sides(%x: tensor<f32>, %p: tensor<i1>, %q: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %t:3 = tf_executor.Switch %x, %q : tensor<f32>
    // expected-error @below {{its inputs do not come from all the different sides of one Switch}}
    %m:3 = tf_executor.Merge %s#0, %t#1 : tensor<f32>
    tf_executor.fetch %m#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

func.func @frame_without_a_loop(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    // expected-error @below {{its frame has 0 LoopCond nodes}}
    %in:2 = tf_executor.Enter %x frame "once" : tensor<f32>
    %out:2 = tf_executor.Exit %in#0 : tensor<f32>
    tf_executor.fetch %out#0 : tensor<f32>
  }
  return %r : tensor<f32>
}
