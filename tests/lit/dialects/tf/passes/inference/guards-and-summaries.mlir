// RUN: tfx-opt %s -tf-inference-pipeline | FileCheck %s --check-prefix=KEEP
// RUN: tfx-opt %s -tf-inference-pipeline=strip-guards=true | FileCheck %s --check-prefix=STRIP

// KEEP-NOT: Summary
// KEEP: "tf.Assert"
// KEEP: func @main
// KEEP-NOT: Summary
// KEEP: "tf.If"
// KEEP-NEXT: %[[Y:.*]] = "tf.CheckNumerics"(%arg0)
// KEEP-NEXT: return %[[Y]]

// STRIP-NOT: private
// STRIP: func @main
// STRIP-NEXT: return %arg0
func.func @main(%x: tensor<f32>, %step: tensor<i64>) -> tensor<f32> {
  %tag = "tf.Const"() {value = dense<"x"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  %writer = "tf.SummaryWriter"() {container = "", shared_name = "log"} : () -> tensor<!tf_type.resource>
  "tf.WriteScalarSummary"(%writer, %step, %tag, %x) : (tensor<!tf_type.resource>, tensor<i64>, tensor<!tf_type.string>, tensor<f32>) -> ()
  %old = "tf.ScalarSummary"(%tag, %x) : (tensor<!tf_type.string>, tensor<f32>) -> tensor<!tf_type.string>
  %fine = "tf.IsFinite"(%x) : (tensor<f32>) -> tensor<i1>
  "tf.IfRegion"(%fine) ({
    "tf.Yield"() : () -> ()
  }, {
    "tf.Assert"(%fine, %x) : (tensor<i1>, tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  %y = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
