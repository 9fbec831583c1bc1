"builtin.module"() ({
  "func.func"() <{function_type = (tensor<?x2xf32>) -> tensor<?x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<?x2xf32>):
    %0 = "tf.Const"() <{value = dense<[[5.000000e-01, -1.000000e+00], [1.500000e+00, 2.000000e+00]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
    %1 = "tf.MatMul"(%arg0, %0) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
    %2 = "tf.Softmax"(%1) {device = ""} : (tensor<?x2xf32>) -> tensor<?x2xf32>
    "func.return"(%2) : (tensor<?x2xf32>) -> ()
  }) {tf.entry_function = {control_outputs = "", inputs = "features", outputs = "scores"}} : () -> ()
}) {tf.versions = {bad_consumers = [], min_consumer = 0 : i32, producer = 2474 : i32}} : () -> ()

