// RUN: tfx-opt %s -quant-lift-hashtable-ops-as-args | FileCheck %s

!table = tensor<!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@fill]} : () -> ()
  func.func @fill() attributes {tf_saved_model.exported_names = ["fill"]} {
    %ids = "tf.HashTableV2"() {shared_name = "ids", key_dtype = i32, value_dtype = i32} : () -> !table
    return
  }
  // CHECK-LABEL: func @serve()
  // CHECK-NEXT: %0 = "tf.HashTableV2"() {{.*}}"ids"
  // CHECK-NEXT: "tf.StatefulPartitionedCall"(%0) <{{.*}}f = @middle}>
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    "tf.StatefulPartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @middle} : () -> ()
    return
  }
  // CHECK-LABEL: func private @middle(%arg0: tensor<!tf_type.resource>)
  // CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0)
  // CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0)
  func.func private @middle() {
    "tf.StatefulPartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @leaf} : () -> ()
    "tf.StatefulPartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @leaf} : () -> ()
    return
  }
  // CHECK-LABEL: func private @leaf(%arg0: tensor<!tf_type.resource>)
  // CHECK-NEXT: %0 = "tf.HashTableV2"() {{.*}}"scratch"
  // CHECK-NEXT: "tf.Use"(%arg0, %0)
  func.func private @leaf() {
    %ids = "tf.HashTableV2"() {shared_name = "ids", key_dtype = i32, value_dtype = i32} : () -> !table
    %scratch = "tf.HashTableV2"() {shared_name = "scratch", key_dtype = i32, value_dtype = i32} : () -> !table
    "tf.Use"(%ids, %scratch) : (!table, !table) -> ()
    return
  }
}
