// options: default-min=0 default-max=255
func.func @main(%pixels: tensor<2xui8>) -> tensor<2xf32> {
  %x = "tfl.cast"(%pixels) : (tensor<2xui8>) -> tensor<2xf32>
  %y = "tfl.relu6"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
