// RUN: tfx-opt %s -tf-launch-to-device-attribute --verify-diagnostics

func.func @f() -> tensor<i1> {
  // expected-error@+1 {{has 1 results, but 0 values stand for them}}
  %y = "tf_device.launch"() ({ tf_device.return }) {device = "cpu"} : () -> tensor<i1>
  return %y : tensor<i1>
}
