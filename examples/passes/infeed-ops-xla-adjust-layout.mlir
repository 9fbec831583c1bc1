func.func @main() -> tensor<2x128x16xf32> {
  %token = stablehlo.create_token : !stablehlo.token
  %batch:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<2x128x16xf32>, !stablehlo.token)
  return %batch#0 : tensor<2x128x16xf32>
}
