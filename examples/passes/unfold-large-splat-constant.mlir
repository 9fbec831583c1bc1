func.func @main() -> (tensor<250x125xi32>, tensor<250x124xi32>, tensor<500x500xi8>) {
  %large = arith.constant dense<7> : tensor<250x125xi32>
  %small = arith.constant dense<7> : tensor<250x124xi32>
  %bytes = arith.constant dense<7> : tensor<500x500xi8>
  return %large, %small, %bytes : tensor<250x125xi32>, tensor<250x124xi32>, tensor<500x500xi8>
}
