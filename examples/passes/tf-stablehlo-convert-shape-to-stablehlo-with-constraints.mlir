func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %shape = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
  %witness = shape.cstr_broadcastable %shape, %shape : tensor<1xindex>, tensor<1xindex>
  %0 = shape.assuming %witness -> (tensor<?xf32>) {
    %sum = stablehlo.add %x, %x : tensor<?xf32>
    shape.assuming_yield %sum : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}
