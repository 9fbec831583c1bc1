// RUN: rm -rf %t && mkdir %t && %python %S/Inputs/write_each.py %s %t | FileCheck %s
// RUN: not test -e %t/chunk.hlo

// CHECK: error: argument 0 ('image') of @main has the type 'tensor<?x3xf32>', but HLO needs every size
// CHECK-NEXT: hint: give the sizes of the inputs with --tf-input-shapes
func.func @main(%x: tensor<?x3xf32> loc("image")) {
  return
}

// -----
// CHECK: :4:8: error: 'chlo.erf' op has no form in HLO
// CHECK-NEXT: hint: run chlo-legalize-to-stablehlo first
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = chlo.erf %x : tensor<f32> -> tensor<f32>
  return %y : tensor<f32>
}

// -----
// CHECK: error: 'tf.Neg' op has no form in HLO
// CHECK-NEXT: hint: tfx-convert lowers
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----
// CHECK: error: 'stablehlo.uniform_quantize' op has the type {{.*}}, but HLO has no quantized types
func.func @main(%x: tensor<f32>) {
  %y = stablehlo.uniform_quantize %x : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 0.5>>
  return
}

// -----
// CHECK: error: 'stablehlo.real_dynamic_slice' op needs its start_indices to be a constant in HLO
func.func @main(%x: tensor<4xf32>, %i: tensor<1xi32>) -> tensor<2xf32> {
  %y = stablehlo.real_dynamic_slice %x, %i, %i, %i : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----
// CHECK: error: 'stablehlo.map' op uses a value from outside its region
func.func @main(%x: tensor<4xf32>, %s: tensor<f32>) -> tensor<4xf32> {
  %y = "stablehlo.map"(%x) ({
  ^bb0(%a: tensor<f32>):
    stablehlo.return %s : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----
// CHECK: error: @main is recursive
func.func @main() {
  call @main() : () -> ()
  return
}

// -----
// CHECK: error: HLO has one entry, but there is no @main and 2 public functions
func.func @a() {
  return
}
func.func @b() {
  return
}

// -----
// CHECK: error: argument 0 of @main has the sharding {devices=[2,1]0,1}, whose rank is not that of f32[4]
func.func @main(%x: tensor<4xf32> {mhlo.sharding = "{devices=[2,1]0,1}"}) {
  return
}

// -----
// CHECK: error: result 0 of @main has the sharding {devices=[2]0,0}, which needs a different device for each tile
func.func @main(%x: tensor<4xf32>) -> (tensor<4xf32> {mhlo.sharding = "{devices=[2]0,0}"}) {
  return %x : tensor<4xf32>
}

// -----
// CHECK: error: argument 0 of @main has tf.aliasing_output = 1 : i64, which is no result of its own
func.func @main(%x: tensor<4xf32> {tf.aliasing_output = 1}) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}

// -----
// CHECK: error: 'stablehlo.constant' op has a constant whose contents were elided
func.func @main() -> tensor<4xf32> {
  %w = stablehlo.constant dense_resource<__elided__> : tensor<4xf32>
  return %w : tensor<4xf32>
}

// -----
// CHECK: error: 'stablehlo.bitcast_convert' op takes a boolean for one bit, but XLA takes it for eight
func.func @main(%x: tensor<i8>) -> tensor<8xi1> {
  %bits = stablehlo.bitcast_convert %x : (tensor<i8>) -> tensor<8xi1>
  return %bits : tensor<8xi1>
}
