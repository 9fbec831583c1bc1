import numpy as np

from tfx_opt import parse, run, run_pipeline


def test_bfloat16_rounds_what_it_computes():
    module = parse("""
        func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
          %0 = stablehlo.convert %x : (tensor<2xi32>) -> tensor<2xf32>
          %1 = stablehlo.bitcast_convert %0 : (tensor<2xf32>) -> tensor<2xi32>
          return %1 : tensor<2xi32>
        }""")
    run_pipeline(module, "tf-stablehlo-convert-func-to-bfloat16")
    [bits] = run(module, [np.array([3, 257], "i4")]).results
    assert bits.view("f4").tolist() == [3, 256]
