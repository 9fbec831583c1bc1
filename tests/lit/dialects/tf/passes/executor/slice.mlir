func.func @main(%x: tensor<4xf32>, %k: tensor<i32>) -> tensor<4xf32> attributes {tf.entry_function = {inputs = "x,k", outputs = "y"}} {
  %y = tf_executor.graph {
    %abs:2 = tf_executor.island wraps "tf.Abs"(%x) : (tensor<4xf32>) -> tensor<4xf32> loc(fused["Abs:", "layer/abs"])
    %top:3 = tf_executor.island(%abs#1) wraps "tf.TopKV2"(%abs#0, %k) : (tensor<4xf32>, tensor<i32>) -> (tensor<?xf32>, tensor<?xi32>) loc("top")
    %neg:2 = tf_executor.island wraps "tf.Neg"(%abs#0) : (tensor<4xf32>) -> tensor<4xf32>
    tf_executor.fetch %neg#0, %top#2 : tensor<4xf32>, !tf_executor.control
  }
  return %y : tensor<4xf32>
}

// A fed node is not waited for, and an argument that is still needed stays.
// RUN: tfx-opt %s -tf-executor-slice='inputs=layer/abs outputs=top:1' | FileCheck %s
// CHECK: @main(%arg0: tensor<4xf32>, %arg1: tensor<i32>) -> tensor<?xi32>
// CHECK-SAME: inputs = "layer/abs,k", outputs = "top:1"
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.island wraps "tf.TopKV2"(%arg0, %arg1)
// CHECK-NEXT: tf_executor.fetch %outputs#1 : tensor<?xi32>

// RUN: tfx-opt %s -tf-executor-slice=outputs=y,3 | FileCheck %s --check-prefix=LINE
// LINE: @main(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
// LINE-NOT: TopKV2

// RUN: not tfx-opt %s -tf-executor-slice=outputs=layer/abss 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: no node is named 'layer/abss'; did you mean 'layer/abs'?
// RUN: not tfx-opt %s -tf-executor-slice=outputs=top:2 2>&1 | FileCheck %s --check-prefix=CONTROL
// CONTROL: 'top:2' is not an output of a node
