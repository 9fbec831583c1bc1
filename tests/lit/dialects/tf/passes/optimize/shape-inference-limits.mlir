// RUN: tfx-opt %s --tf-shape-inference | FileCheck %s

// Where TensorFlow's shape functions stop short, so do ours.
!any = tensor<*xf32>
!grid = tensor<4x6xf32>
!f = tensor<f32>
!none = tensor<0xf32>
module attributes {tf.versions = {producer = 900 : i32}} {
  func.func private @first(%a: !f, %b: !f) -> !f {
    return %a : !f
  }

  // CHECK-LABEL: @older_reductions
  // CHECK: return {{.*}} : tensor<?xf32>, tensor<?xf32>
  func.func @older_reductions(%x: !grid, %start: !f) -> (!any, !any) {
    %plain = "tf.XlaReduce"(%x, %start) {dimensions_to_reduce = [1], reducer = @first} : (!grid, !f) -> !any
    %variadic = "tf.XlaVariadicReduce"(%x, %start) {dimensions_to_reduce = [0], reducer = @first} : (!grid, !f) -> !any
    return %plain, %variadic : !any, !any
  }

  // CHECK-LABEL: @older_convolution
  // CHECK: return {{.*}} : tensor<?x?x?xf32>
  func.func @older_convolution(%x: tensor<1x8x2xf32>, %one: tensor<1xi32>, %pads: tensor<1x2xi32>, %groups: tensor<i32>) -> !any {
    %y = "tf.XlaConv"(%x, %x, %one, %pads, %one, %one, %groups) {dimension_numbers = "", precision_config = ""} : (tensor<1x8x2xf32>, tensor<1x8x2xf32>, tensor<1xi32>, tensor<1x2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<i32>) -> !any
    return %y : !any
  }

  // CHECK-LABEL: @gather_needs_a_static_operand
  // CHECK: return {{.*}} : tensor<2xf32>, tensor<*xf32>
  func.func @gather_needs_a_static_operand(%known: tensor<9xf32>, %open: tensor<?xf32>, %at: tensor<1xi32>) -> (!any, !any) {
    %two = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
    %a = "tf.XlaGather"(%known, %at, %two) {dimension_numbers = "\0A\01\00\1A\01\00", indices_are_sorted = false} : (tensor<9xf32>, tensor<1xi32>, tensor<1xi32>) -> !any
    %b = "tf.XlaGather"(%open, %at, %two) {dimension_numbers = "\0A\01\00\1A\01\00", indices_are_sorted = false} : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>) -> !any
    return %a, %b : !any, !any
  }

  // CHECK-LABEL: @partitions
  // CHECK: return {{.*}} : tensor<4x12xf32>, tensor<*xf32>, tensor<4x3xf32>, tensor<*xf32>
  func.func @partitions(%x: !grid) -> (!any, !any, !any, !any) {
    %joined = "tf.TPUPartitionedInputV2"(%x, %x) {partition_dims = [1, 2], is_packed = false} : (!grid, !grid) -> !any
    %unsaid = "tf.TPUPartitionedInputV2"(%x, %x) {partition_dims = [1, 2]} : (!grid, !grid) -> !any
    %halves:2 = "tf.TPUPartitionedOutputV2"(%x) {partition_dims = [1, 2]} : (!grid) -> (!any, !any)
    %copies:2 = "tf.TPUPartitionedOutputV2"(%x) {partition_dims = []} : (!grid) -> (!any, !any)
    return %joined, %unsaid, %halves#0, %copies#0 : !any, !any, !any, !any
  }

  // A tensor array's handle is a vector of two.
  // CHECK-LABEL: @tensor_array_handles
  // CHECK: return {{.*}} : tensor<i32>, tensor<*xi32>
  func.func @tensor_array_handles(%pair: tensor<2x!tf_type.resource>, %one: tensor<!tf_type.resource>, %flow: !f) -> (tensor<*xi32>, tensor<*xi32>) {
    %good = "tf.TensorArraySizeV3"(%pair, %flow) : (tensor<2x!tf_type.resource>, !f) -> tensor<*xi32>
    %bad = "tf.TensorArraySizeV3"(%one, %flow) : (tensor<!tf_type.resource>, !f) -> tensor<*xi32>
    return %good, %bad : tensor<*xi32>, tensor<*xi32>
  }

  // CHECK-LABEL: @bound_and_key
  // CHECK: return {{.*}} : tensor<*xi32>, tensor<3x!tf_type.string>
  func.func @bound_and_key(%n: tensor<i32>) -> (tensor<*xi32>, tensor<*x!tf_type.string>) {
    %bounded = "tf.XlaSetBound"(%n, %n) : (tensor<i32>, tensor<i32>) -> tensor<*xi32>
    %key = "tf._XlaCompileMlirPlaceholderProgramKey"() : () -> tensor<*x!tf_type.string>
    return %bounded, %key : tensor<*xi32>, tensor<*x!tf_type.string>
  }

  // CHECK-LABEL: @empty_constant_goes_last
  // CHECK: "tf.Mul"(%arg0, %cst)
  func.func @empty_constant_goes_last(%x: !none) -> !none {
    %nothing = "tf.Const"() {value = dense<> : !none} : () -> !none
    %y = "tf.Mul"(%nothing, %x) : (!none, !none) -> !none
    return %y : !none
  }
}
