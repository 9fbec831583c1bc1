// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --tfxla-verify-legalization=dynamic-shapes=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @stateless_random_uniform_v2(
// CHECK: stablehlo.xor
func.func @stateless_random_uniform_v2(%arg0: tensor<1xui64>, %arg1: tensor<2xui64>) -> tensor<3x7xf16> {
  %cst = "tf.Const"() <{value = dense<[3, 7]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.StatelessRandomUniformV2"(%cst, %arg0, %arg1, %cst_0) {dtype = f16} : (tensor<2xi32>, tensor<1xui64>, tensor<2xui64>, tensor<i32>) -> tensor<3x7xf16>
  return %0 : tensor<3x7xf16>
}

// CHECK-LABEL: func @stateless_random_normal_v2(
// CHECK: stablehlo.xor
func.func @stateless_random_normal_v2(%arg0: tensor<1xui64>, %arg1: tensor<2xui64>) -> tensor<3x7xf16> {
  %cst = "tf.Const"() <{value = dense<[3, 7]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.StatelessRandomNormalV2"(%cst, %arg0, %arg1, %cst_0) {dtype = f16} : (tensor<2xi32>, tensor<1xui64>, tensor<2xui64>, tensor<i32>) -> tensor<3x7xf16>
  return %0 : tensor<3x7xf16>
}

// CHECK-LABEL: func @stateless_truncated_normal_v2(
// CHECK: stablehlo.sort
func.func @stateless_truncated_normal_v2(%arg0: tensor<1xui64>, %arg1: tensor<2xui64>) -> tensor<3x7xf16> {
  %cst = "tf.Const"() <{value = dense<[3, 7]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.StatelessTruncatedNormalV2"(%cst, %arg0, %arg1, %cst_0) {dtype = f16} : (tensor<2xi32>, tensor<1xui64>, tensor<2xui64>, tensor<i32>) -> tensor<3x7xf16>
  return %0 : tensor<3x7xf16>
}

// CHECK-LABEL: func @stateless_random_uniform_full_int_v2(
// CHECK: stablehlo.xor
func.func @stateless_random_uniform_full_int_v2(%arg0: tensor<1xui64>, %arg1: tensor<2xui64>) -> tensor<9xui32> {
  %cst = "tf.Const"() <{value = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.StatelessRandomUniformFullIntV2"(%cst, %arg0, %arg1, %cst_0) {dtype = ui32} : (tensor<1xi32>, tensor<1xui64>, tensor<2xui64>, tensor<i32>) -> tensor<9xui32>
  return %0 : tensor<9xui32>
}

// CHECK-LABEL: func @stateless_random_uniform_int(
// CHECK: stablehlo.xor
func.func @stateless_random_uniform_int(%arg0: tensor<2xi32>) -> tensor<9xi32> {
  %cst = "tf.Const"() <{value = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<-5> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<9> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.StatelessRandomUniformInt"(%cst, %arg0, %cst_0, %cst_1) : (tensor<1xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<9xi32>
  return %0 : tensor<9xi32>
}

// CHECK-LABEL: func @stateless_random_uniform_int_v2(
// CHECK: stablehlo.xor
func.func @stateless_random_uniform_int_v2(%arg0: tensor<1xui64>, %arg1: tensor<2xui64>) -> tensor<9xi32> {
  %cst = "tf.Const"() <{value = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<-5> : tensor<i32>}> : () -> tensor<i32>
  %cst_2 = "tf.Const"() <{value = dense<9> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.StatelessRandomUniformIntV2"(%cst, %arg0, %arg1, %cst_0, %cst_1, %cst_2) : (tensor<1xi32>, tensor<1xui64>, tensor<2xui64>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<9xi32>
  return %0 : tensor<9xi32>
}

// CHECK-LABEL: func @stateless_random_get_key_counter(
// CHECK: stablehlo.xor
func.func @stateless_random_get_key_counter(%arg0: tensor<2xi32>) -> (tensor<1xui64>, tensor<2xui64>) {
  %key, %counter = "tf.StatelessRandomGetKeyCounter"(%arg0) : (tensor<2xi32>) -> (tensor<1xui64>, tensor<2xui64>)
  return %key, %counter : tensor<1xui64>, tensor<2xui64>
}

// CHECK-LABEL: func @stateless_random_get_key_counter_alg(
// CHECK: stablehlo.xor
func.func @stateless_random_get_key_counter_alg(%arg0: tensor<2xi32>) -> (tensor<1xui64>, tensor<2xui64>, tensor<i32>) {
  %key, %counter, %alg = "tf.StatelessRandomGetKeyCounterAlg"(%arg0) : (tensor<2xi32>) -> (tensor<1xui64>, tensor<2xui64>, tensor<i32>)
  return %key, %counter, %alg : tensor<1xui64>, tensor<2xui64>, tensor<i32>
}

// CHECK-LABEL: func @stateless_uniform(
// CHECK: stablehlo.xor
func.func @stateless_uniform(%x1: tensor<2xi32>) -> tensor<3x7xf32> {
  %c0 = "tf.Const"() {value = dense<[3, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.StatelessRandomUniform"(%c0, %x1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<3x7xf32>
  return %y : tensor<3x7xf32>
}

// CHECK-LABEL: func @stateless_normal(
// CHECK: stablehlo.xor
func.func @stateless_normal(%x1: tensor<2xi32>) -> tensor<3x7xf64> {
  %c0 = "tf.Const"() {value = dense<[3, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.StatelessRandomNormal"(%c0, %x1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<3x7xf64>
  return %y : tensor<3x7xf64>
}

// CHECK-LABEL: func @stateless_truncated_normal(
// CHECK: stablehlo.xor
func.func @stateless_truncated_normal(%x1: tensor<2xi32>) -> tensor<3x7xf32> {
  %c0 = "tf.Const"() {value = dense<[3, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.StatelessTruncatedNormal"(%c0, %x1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<3x7xf32>
  return %y : tensor<3x7xf32>
}

// CHECK-LABEL: func @stateless_bits(
// CHECK: stablehlo.xor
func.func @stateless_bits(%x1: tensor<2xi32>) -> tensor<3x7xui64> {
  %c0 = "tf.Const"() {value = dense<[3, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.StatelessRandomUniformFullInt"(%c0, %x1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<3x7xui64>
  return %y : tensor<3x7xui64>
}
