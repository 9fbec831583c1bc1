// An error in an imported model gives a long `loc(...)` but no line of the file being read.
// It shows that line, the node's name and the user's Python frame.
// RUN: not tfx-opt %s 2>&1 | FileCheck %s

// CHECK-DAG: head/logits/add_bias
// CHECK-DAG: classifier.py{{[^0-9]+}}57

func.func @predict(%x: tensor<4x3xf32>, %bias: tensor<5xf32>) -> tensor<4x3xf32> {
  // CHECK-DAG: .mlir:10:
  %out = "tf.BiasAdd"(%x, %bias) : (tensor<4x3xf32>, tensor<5xf32>) -> tensor<4x3xf32> loc(#node)
  return %out : tensor<4x3xf32>
}
#library = loc("site-packages/tensorflow/python/ops/nn_ops.py":3554:0)
#user = loc("classifier.py":57:0)
#node = loc(fused["BiasAdd:", callsite("head/logits/add_bias"(#library) at #user)])
