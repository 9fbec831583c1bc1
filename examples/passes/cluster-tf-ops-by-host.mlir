func.func @main(%x: tensor<f32> {tf.device = "/job:worker/task:1/device:CPU:0"}) -> tensor<f32> {
  %y = "tf.Sin"(%x) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  %z = "tf.Cos"(%y) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
