// RUN: tfx-opt %s -hlo-size-random-slices --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @fits(
// CHECK: "tf.StridedSlice"{{.*}} -> tensor<5xf32>
func.func @fits(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %scale = "tf.Const"() {value = dense<8.0> : tensor<f32>} : () -> tensor<f32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %fraction = "tf.StatelessRandomUniform"(%scalar, %seed) : (tensor<0xi32>, tensor<2xi32>) -> tensor<f32>
  %scaled = "tf.Mul"(%fraction, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %start = "tf.Cast"(%scaled) : (tensor<f32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @may_pass_the_end(
// CHECK: "tf.StridedSlice"{{.*}} -> tensor<?xf32>
func.func @may_pass_the_end(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %scale = "tf.Const"() {value = dense<8.5> : tensor<f32>} : () -> tensor<f32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %fraction = "tf.StatelessRandomUniform"(%scalar, %seed) : (tensor<0xi32>, tensor<2xi32>) -> tensor<f32>
  %scaled = "tf.Mul"(%fraction, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %start = "tf.Cast"(%scaled) : (tensor<f32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @may_be_negative(
// CHECK: "tf.StridedSlice"{{.*}} -> tensor<?xf32>
func.func @may_be_negative(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %scale = "tf.Const"() {value = dense<-8.0> : tensor<f32>} : () -> tensor<f32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %fraction = "tf.StatelessRandomUniform"(%scalar, %seed) : (tensor<0xi32>, tensor<2xi32>) -> tensor<f32>
  %scaled = "tf.Mul"(%fraction, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %start = "tf.Cast"(%scaled) : (tensor<f32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @integer(
// CHECK: "tf.StridedSlice"{{.*}} -> tensor<5xf32>
func.func @integer(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %low = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %start = "tf.StatelessRandomUniformInt"(%scalar, %seed, %low, %high) : (tensor<0xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @integer_too_high(
// CHECK: "tf.StridedSlice"{{.*}} -> tensor<?xf32>
func.func @integer_too_high(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %low = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %start = "tf.StatelessRandomUniformInt"(%scalar, %seed, %low, %high) : (tensor<0xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @integer_too_low(
// CHECK: "tf.StridedSlice"{{.*}} -> tensor<?xf32>
func.func @integer_too_low(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %low = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %start = "tf.StatelessRandomUniformInt"(%scalar, %seed, %low, %high) : (tensor<0xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
