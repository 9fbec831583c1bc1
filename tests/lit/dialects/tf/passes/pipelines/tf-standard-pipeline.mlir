// RUN: tfx-opt %s -tf-standard-pipeline | FileCheck %s --check-prefixes=CHECK,CALLS
// RUN: tfx-opt %s -tf-standard-pipeline=enable-inliner=true | FileCheck %s --check-prefixes=CHECK,INLINED
// RUN: tfx-opt %s -tf-standard-pipeline=form-clusters=true | FileCheck %s --check-prefixes=CHECK,CLUSTERS

!any = tensor<*xf32>

module attributes {tf.versions = {producer = 2474 : i32}} {
  // CHECK-LABEL: func @model(%arg0: tensor<4xf32>) -> tensor<4xf32>
  // CALLS-NEXT: %[[Y:.*]] = "tf.PartitionedCall"(%arg0)
  // INLINED-NEXT: %[[Y:.*]] = "tf.Tanh"(%arg0)
  // CALLS-NEXT: "tf.Mul"(%[[Y]], %[[Y]])
  // INLINED-NEXT: "tf.Mul"(%[[Y]], %[[Y]])
  // CLUSTERS: "tf_device.launch"() <{device = "/GPU:0"}>
  func.func @model(%x: tensor<4xf32>) -> !any {
    %result = tf_executor.graph {
      %a:2 = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @squash} : (tensor<4xf32>) -> !any
      %b:2 = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @squash} : (tensor<4xf32>) -> !any
      %lost:2 = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @unfetched} : (tensor<4xf32>) -> !any
      %y:2 = tf_executor.island wraps "tf.Mul"(%a#0, %b#0) {device = "/GPU:0"} : (!any, !any) -> !any
      tf_executor.fetch %y#0 : !any
    }
    return %result : !any
  }

  // CALLS: func private @squash
  // INLINED-NOT: @squash
  func.func private @squash(%x: !any) -> !any {
    %y = "tf.Tanh"(%x) : (!any) -> !any
    return %y : !any
  }

  // CHECK-NOT: @unfetched
  func.func private @unfetched(%x: !any) -> !any {
    return %x : !any
  }
}
