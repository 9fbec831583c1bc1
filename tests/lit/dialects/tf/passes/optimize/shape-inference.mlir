// RUN: tfx-opt %s --split-input-file --tf-shape-inference --verify-diagnostics | FileCheck %s

// With no producer version, nothing is inferred.
// CHECK-LABEL: @no_versions(%arg0: tensor<3xf32>) -> tensor<*xf32>
func.func @no_versions(%x: tensor<3xf32>) -> tensor<*xf32> {
  %y = "tf.Exp"(%x) : (tensor<3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

module attributes {tf.versions = {producer = 1882 : i32}} {
  // CHECK-LABEL: @sizes_as_values({{.*}}) -> tensor<?x12xf32>
  func.func @sizes_as_values(%x: tensor<?x3x4xf32>, %rows: tensor<i32>) -> tensor<*xf32> {
    %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
    %columns = "tf.Mul"(%three, %four) : (tensor<i32>, tensor<i32>) -> tensor<*xi32>
    %sizes = "tf.Pack"(%rows, %columns) {axis = 0} : (tensor<i32>, tensor<*xi32>) -> tensor<*xi32>
    %y = "tf.Reshape"(%x, %sizes) : (tensor<?x3x4xf32>, tensor<*xi32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: @known_operands_go_last(
  // CHECK: "tf.Mul"(%arg0, %cst)
  func.func @known_operands_go_last(%x: tensor<3xf32>) -> tensor<3xf32> {
    %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %y = "tf.Mul"(%two, %x) : (tensor<f32>, tensor<3xf32>) -> tensor<3xf32>
    return %y : tensor<3xf32>
  }

  // A func.call needs the old type, and a cast may not stand between the nodes of a graph.
  // CHECK-LABEL: @cast_inside_the_island(
  // CHECK: tf_executor.island wraps "tf.Exp"(%arg0) : (tensor<3xf32>) -> tensor<3xf32>
  // CHECK-NEXT: tf_executor.island {
  // CHECK-NEXT: %[[OLD:.*]] = "tf.Cast"({{.*}} : (tensor<3xf32>) -> tensor<*xf32>
  // CHECK-NEXT: call @outside(%[[OLD]])
  func.func @cast_inside_the_island(%x: tensor<3xf32>) {
    tf_executor.graph {
      %y, %first = tf_executor.island wraps "tf.Exp"(%x) : (tensor<3xf32>) -> tensor<*xf32>
      %second = tf_executor.island {
        func.call @outside(%y) : (tensor<*xf32>) -> ()
        tf_executor.yield
      }
      tf_executor.fetch %second : !tf_executor.control
    }
    return
  }
  func.func private @outside(tensor<*xf32>)

  // CHECK-LABEL: @two_returns({{.*}}) -> tensor<*xf32>
  // CHECK: "tf.Cast"({{.*}} : (tensor<3xf32>) -> tensor<*xf32>
  func.func @two_returns(%first: i1, %x: tensor<3xf32>, %other: tensor<*xf32>) -> tensor<*xf32> {
    %y = "tf.Exp"(%x) : (tensor<3xf32>) -> tensor<*xf32>
    cf.cond_br %first, ^one, ^two
  ^one:
    return %y : tensor<*xf32>
  ^two:
    return %other : tensor<*xf32>
  }

  // CHECK-LABEL: @branches_disagree({{.*}}) -> (tensor<3xf32>, tensor<*xf32>)
  func.func @branches_disagree(%p: tensor<i1>, %a: tensor<3xf32>, %b: tensor<5xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
    %same, %different = "tf.IfRegion"(%p) ({
      "tf.Yield"(%a, %a) : (tensor<3xf32>, tensor<3xf32>) -> ()
    }, {
      "tf.Yield"(%a, %b) : (tensor<3xf32>, tensor<5xf32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> (tensor<*xf32>, tensor<*xf32>)
    return %same, %different : tensor<*xf32>, tensor<*xf32>
  }

  // The body may never run, so the result may still have one row.
  // CHECK-LABEL: @loop_changes_its_shape({{.*}}) -> tensor<?x4xf32>
  func.func @loop_changes_its_shape(%p: tensor<i1>, %start: tensor<1x4xf32>, %next: tensor<9x4xf32>) -> tensor<*xf32> {
    %end = "tf.WhileRegion"(%start) ({
    ^bb0(%tested: tensor<*xf32>):
      "tf.Yield"(%p) : (tensor<i1>) -> ()
    }, {
    ^bb0(%current: tensor<*xf32>):
      "tf.Yield"(%next) : (tensor<9x4xf32>) -> ()
    }) {is_stateless = true, shape_invariant} : (tensor<1x4xf32>) -> tensor<*xf32>
    return %end : tensor<*xf32>
  }

  // CHECK-LABEL: @variable_changes_its_shape({{.*}}) -> tensor<?x4xf32>
  func.func @variable_changes_its_shape(%small: tensor<1x4xf32>, %large: tensor<9x4xf32>) -> tensor<*xf32> {
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<*xf32>>>
    "tf.AssignVariableOp"(%v, %small) : (tensor<!tf_type.resource<tensor<*xf32>>>, tensor<1x4xf32>) -> ()
    "tf.AssignVariableOp"(%v, %large) : (tensor<!tf_type.resource<tensor<*xf32>>>, tensor<9x4xf32>) -> ()
    %value = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<*xf32>>>) -> tensor<*xf32>
    return %value : tensor<*xf32>
  }

  // The items are known from the write, and the list still reports the shape that it was made with.
  // CHECK-LABEL: @list_items({{.*}}) -> (tensor<?x6xf32>, tensor<1xi32>)
  // CHECK: "tf.Neg"(%arg1)
  func.func @list_items(%item: tensor<6xf32>, %declared: tensor<1xi32>, %n: tensor<i32>) -> (tensor<*xf32>, tensor<*xi32>) {
    %empty = "tf.EmptyTensorList"(%declared, %n) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
    %list = "tf.TensorListPushBack"(%empty, %item) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<6xf32>) -> tensor<*x!tf_type.variant>
    %all = "tf.TensorListStack"(%list, %declared) {num_elements = -1} : (tensor<*x!tf_type.variant>, tensor<1xi32>) -> tensor<*xf32>
    %reported = "tf.TensorListElementShape"(%list) : (tensor<*x!tf_type.variant>) -> tensor<*xi32>
    %negated = "tf.Neg"(%reported) : (tensor<*xi32>) -> tensor<*xi32>
    return %all, %negated : tensor<*xf32>, tensor<*xi32>
  }
}

// -----

module attributes {tf.versions = {producer = 1882 : i32}} {
  // The callee comes first, and still learns the constant.
  // CHECK-LABEL: @make(%arg0: tensor<2xi32>, %arg1: tensor<f32>) -> tensor<5x7xf32>
  func.func private @make(%sizes: tensor<2xi32>, %value: tensor<f32>) -> tensor<*xf32> {
    %y = "tf.Fill"(%sizes, %value) : (tensor<2xi32>, tensor<f32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
  // CHECK-LABEL: @passes_a_constant(%arg0: tensor<f32>) -> tensor<5x7xf32>
  func.func @passes_a_constant(%value: tensor<f32>) -> tensor<*xf32> {
    %sizes = "tf.Const"() {value = dense<[5, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
    %y = "tf.LegacyCall"(%sizes, %value) {f = @make} : (tensor<2xi32>, tensor<f32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: @recursive(%arg0: tensor<*xf32>)
  func.func @recursive(%x: tensor<*xf32>) {
    %zeros = "tf.Const"() {value = dense<0.0> : tensor<2xf32>} : () -> tensor<2xf32>
    "tf.LegacyCall"(%zeros) {f = @recursive} : (tensor<2xf32>) -> ()
    return
  }

  // CHECK-LABEL: @shared(%arg0: tensor<*xf32>)
  // expected-warning@+1 {{expected control flow function @shared to have exactly 1 use, found 2}}
  func.func private @shared(%x: tensor<*xf32>) {
    return
  }
  func.func @shares_a_branch(%index: tensor<i32>, %a: tensor<3xf32>, %b: tensor<5xf32>) {
    "tf.Case"(%index, %a) {branches = [@shared], is_stateless = false} : (tensor<i32>, tensor<3xf32>) -> ()
    "tf.Case"(%index, %b) {branches = [@shared], is_stateless = false} : (tensor<i32>, tensor<5xf32>) -> ()
    return
  }
}
