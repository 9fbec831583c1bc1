func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %index = "tf.DeviceIndex"() {device_names = ["GPU"]} : () -> tensor<i32>
  %y = "tf.Case"(%index, %x) {branches = [@on_gpu, @anywhere], is_stateless = true} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @on_gpu(tensor<f32>) -> tensor<f32>
func.func private @anywhere(tensor<f32>) -> tensor<f32>
