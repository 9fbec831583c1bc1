// RUN: tfx-opt %s -tf-test-resource-alias-analysis -verify-diagnostics

!var = tensor<!tf_type.resource<tensor<f32>>>
!f = tensor<f32>

func.func @handles(%given: !var) { // expected-remark {{Region #0, Arg #0, ID 4 : 3, 4}}
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !var // expected-remark {{ID 0 : 0, 1, 3}}
  %same = "tf.Identity"(%v) : (!var) -> !var // expected-remark {{ID 1 : 0, 1, 3}}
  %w = "tf.VarHandleOp"() {shared_name = "w"} : () -> !var // expected-remark {{ID 2 : 2, 3}}
  %any = "tf.Lookup"() : () -> !var // expected-remark {{ID 3 : Unknown}}
  return
}
