func.func @main(%ids: tensor<4xi32>, %used: tensor<i32>) -> tensor<4xi32> {
  %x = "tf_device.launch"() ({
    %positive = "tf.Abs"(%ids) : (tensor<4xi32>) -> tensor<4xi32>
    %copy = "tf.TPUCopyWithDynamicShape"(%positive, %used) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
    tf_device.return %copy : tensor<4xi32>
  }) {device = "TPU_REPLICATED_HOST_0"} : () -> tensor<4xi32>
  return %x : tensor<4xi32>
}
