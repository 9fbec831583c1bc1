// RUN: tfx-opt %s -tf-name-anonymous-iterators | FileCheck %s

!iterator = tensor<!tf_type.resource>

// A name that is taken is passed over, and an iterator that is deleted stays as it is.
// CHECK-LABEL: func @main
// CHECK-NEXT: shared_name = "_iterator1"
// CHECK-NEXT: %[[NEW:.*]] = "tf.Iterator"() {{.*}} output_types = [i64], shared_name = "_iterator2"
// CHECK-NEXT: "tf.AnonymousIteratorV2"
// CHECK: return %[[NEW]]
func.func @main() -> !iterator {
  %named = "tf.Iterator"() {container = "", shared_name = "_iterator1", output_shapes = [#tf_type.shape<>], output_types = [f32]} : () -> !iterator
  %anonymous = "tf.AnonymousIteratorV3"() {output_shapes = [#tf_type.shape<>], output_types = [i64]} : () -> !iterator
  %owned:2 = "tf.AnonymousIteratorV2"() {output_shapes = [#tf_type.shape<>], output_types = [f32]} : () -> (!iterator, tensor<!tf_type.variant>)
  "tf.DeleteIterator"(%owned#0, %owned#1) : (!iterator, tensor<!tf_type.variant>) -> ()
  return %anonymous : !iterator
}
