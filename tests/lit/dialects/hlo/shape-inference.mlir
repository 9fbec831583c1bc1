// RUN: tfx-opt %s -tf-shape-inference | FileCheck %s

module attributes {tf.versions = {producer = 1000 : i32}} {
  // CHECK-LABEL: func.func @chain
  // CHECK-SAME: -> tensor<3x?xf32>
  // CHECK: stablehlo.tanh %arg0 : tensor<?x3xf32>
  // CHECK: "tf.Relu"(%{{.*}}) : (tensor<3x?xf32>) -> tensor<3x?xf32>
  func.func @chain(%x: tensor<?x3xf32>) -> tensor<*xf32> {
    %a = stablehlo.tanh %x : (tensor<?x3xf32>) -> tensor<?x?xf32>
    %b = "mhlo.transpose"(%a) {permutation = dense<[1, 0]> : tensor<2xi64>} : (tensor<?x?xf32>) -> tensor<?x?xf32>
    %c = "tf.Relu"(%b) : (tensor<?x?xf32>) -> tensor<*xf32>
    return %c : tensor<*xf32>
  }

  // The types that the branches return must go on agreeing, so only one of them can be exact.
  // CHECK-LABEL: func.func @branches
  // CHECK-SAME: -> tensor<?x?xf32>
  // CHECK-NOT: tf.Cast
  func.func @branches(%flag: tensor<i1>, %x: tensor<2x3xf32>, %y: tensor<2x4xf32>) -> tensor<?x?xf32> {
    %z = "stablehlo.if"(%flag) ({
      %n = stablehlo.negate %x : (tensor<2x3xf32>) -> tensor<?x?xf32>
      stablehlo.return %n : tensor<?x?xf32>
    }, {
      %n = stablehlo.negate %y : (tensor<2x4xf32>) -> tensor<?x?xf32>
      stablehlo.return %n : tensor<?x?xf32>
    }) : (tensor<i1>) -> tensor<?x?xf32>
    return %z : tensor<?x?xf32>
  }

  // CHECK-LABEL: func.func @alike
  // CHECK-SAME: -> tensor<2xf32>
  func.func @alike(%index: tensor<i32>, %x: tensor<2xf32>) -> tensor<?xf32> {
    %z = "stablehlo.case"(%index) ({
      %n = stablehlo.negate %x : (tensor<2xf32>) -> tensor<?xf32>
      stablehlo.return %n : tensor<?xf32>
    }, {
      stablehlo.return %x : tensor<2xf32>
    }) : (tensor<i32>) -> tensor<?xf32>
    return %z : tensor<?xf32>
  }

  // The loop's variable grows, so its first size says nothing of its last.
  // CHECK-LABEL: func.func @grows
  // CHECK-SAME: -> tensor<?xf32>
  func.func @grows(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<?xf32> {
    %first = stablehlo.negate %x : (tensor<2xf32>) -> tensor<?xf32>
    %last = stablehlo.while(%v = %first) : tensor<?xf32>
    cond {
      stablehlo.return %flag : tensor<i1>
    } do {
      %twice = stablehlo.concatenate %v, %v, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
      stablehlo.return %twice : tensor<?xf32>
    }
    return %last : tensor<?xf32>
  }

  // A composite must keep the type of its decomposition.
  // CHECK-LABEL: func.func @composite
  // CHECK: stablehlo.composite "mine.same" %{{.*}} : (tensor<?xf32>) -> tensor<?xf32>
  func.func @composite(%x: tensor<2xf32>) -> tensor<?xf32> {
    %a = stablehlo.negate %x : (tensor<2xf32>) -> tensor<?xf32>
    %b = stablehlo.composite "mine.same" %a {decomposition = @same} : (tensor<?xf32>) -> tensor<?xf32>
    return %b : tensor<?xf32>
  }
  func.func private @same(%x: tensor<?xf32>) -> tensor<?xf32> {
    return %x : tensor<?xf32>
  }
}
