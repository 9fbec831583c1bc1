func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tfl.custom"(%x) <{custom_code = "FlexErf", custom_option = #tfl<const_bytes : "0x03457266001212034572661A002A070A0154120230013200000219151414042801">}> : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
