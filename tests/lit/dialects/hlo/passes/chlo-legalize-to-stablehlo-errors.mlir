// RUN: tfx-opt %s -chlo-legalize-to-stablehlo --split-input-file --verify-diagnostics

func.func @unranked(%x: tensor<*xf32>, %y: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{failed to legalize operation 'chlo.broadcast_add'}}
  %0 = chlo.broadcast_add %x, %y : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

func.func @complex_bessel(%x: tensor<complex<f32>>) -> tensor<complex<f32>> {
  // expected-error @+1 {{it is defined only for real numbers}}
  %0 = chlo.bessel_i1e %x : tensor<complex<f32>> -> tensor<complex<f32>>
  return %0 : tensor<complex<f32>>
}
