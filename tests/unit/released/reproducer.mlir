#loc = loc(unknown)
module attributes {tf.versions = {bad_consumers = [], min_consumer = 0 : i32, producer = 2474 : i32}} {
  func.func @main(%arg0: tensor<?x2xf32> loc(unknown)) -> tensor<?x2xf32> attributes {tf.entry_function = {control_outputs = "", inputs = "features", outputs = "scores"}} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<5.000000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32> loc(#loc10)
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Const"() <{value = dense<[[1.000000e+00, -2.000000e+00], [3.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>}> {device = ""} : () -> tensor<2x2xf32> loc(#loc11)
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Mul"(%outputs_0, %outputs) {device = ""} : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32> loc(#loc12)
      %outputs_4, %control_5 = tf_executor.island wraps "tf.MatMul"(%arg0, %outputs_2) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32> loc(#loc13)
      %outputs_6, %control_7 = tf_executor.island wraps "tf.Softmax"(%outputs_4) {device = ""} : (tensor<?x2xf32>) -> tensor<?x2xf32> loc(#loc14)
      tf_executor.fetch %outputs_6 : tensor<?x2xf32> loc(#loc)
    } loc(#loc)
    return %0 : tensor<?x2xf32> loc(#loc)
  } loc(#loc)
} loc(#loc)
#loc1 = loc("Const:")
#loc2 = loc("half")
#loc3 = loc("weights")
#loc4 = loc("Mul:")
#loc5 = loc("scaled")
#loc6 = loc("MatMul:")
#loc7 = loc("logits")
#loc8 = loc("Softmax:")
#loc9 = loc("scores")
#loc10 = loc(fused[#loc1, #loc2])
#loc11 = loc(fused[#loc1, #loc3])
#loc12 = loc(fused[#loc4, #loc5])
#loc13 = loc(fused[#loc6, #loc7])
#loc14 = loc(fused[#loc8, #loc9])

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(tf-executor-graph-pruning,tf-executor-island-coarsening,tf-materialize-passthrough-op),func.func(canonicalize{max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}),tf-shape-inference{enable-stablehlo-propagation=false input-arg-shapes= max-iterations=10},symbol-dce,func.func(tf-optimize,cse),tf-verify-for-export)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
