func.func @main(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %results:2 = tf_executor.graph {
    %both:3 = tf_executor.island {
      %each:2 = tf_device.replicate([%a, %b] as %x: tensor<f32>) {n = 2 : i32} {
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        tf_device.return %y : tensor<f32>
      }
      tf_executor.yield %each#0, %each#1 : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %both#0, %both#1 : tensor<f32>, tensor<f32>
  }
  return %results#0, %results#1 : tensor<f32>, tensor<f32>
}
