// tf.RmsNorm: x * scale / sqrt(mean(x * x) + epsilon), along the last axis.
tfr.func @tf__rms_norm(%x: !tfr.tensor, %scale: !tfr.tensor,
                       %epsilon: f32 {tfr.name = "epsilon", tfr.default = 1.0e-6 : f32}) -> !tfr.tensor {
  %last = arith.constant -1 : i32
  %axis = "tfr.constant_tensor"(%last) : (i32) -> !tfr.tensor
  %small = "tfr.constant_tensor"(%epsilon) : (f32) -> !tfr.tensor
  %squares = tfr.call @tf__square(%x) : (!tfr.tensor) -> !tfr.tensor
  %mean = tfr.call @tf__mean(%squares, %axis) {keep_dims = true} : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %padded = tfr.call @tf__add_v2(%mean, %small) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %inverse = tfr.call @tf__rsqrt(%padded) : (!tfr.tensor) -> !tfr.tensor
  %unit = tfr.call @tf__mul(%x, %inverse) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %y = tfr.call @tf__mul(%unit, %scale) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}

// tf.MaxN: the greatest of any number of tensors.
tfr.func @tf__max_n(%inputs: !tfr.tensor_list) -> !tfr.tensor {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = tfr.get_length %inputs -> index
  %first = tfr.get_element %inputs[%zero] : (!tfr.tensor_list, index) -> !tfr.tensor
  %y = scf.for %i = %one to %count step %one iter_args(%best = %first) -> !tfr.tensor {
    %next = tfr.get_element %inputs[%i] : (!tfr.tensor_list, index) -> !tfr.tensor
    %better = tfr.call @tf__maximum(%best, %next) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
    scf.yield %better : !tfr.tensor
  }
  tfr.return %y : !tfr.tensor
}
