"""Fold a constant scale of each channel into the convolution before it: fold_scale.py IN.pb OUT.pb"""

import sys

import tfx_opt

module = tfx_opt.load(sys.argv[1])
tfx_opt.run_pipeline(module, "tf-standard-pipeline", safe=True)  # Lifts the ops out of their graph.

for product in module.walk("tf.Mul"):
    for x, y in (product.operands, product.operands[::-1]):
        conv = x.defined_by("tf.Conv2D")
        if conv is None or x.use_count > 1 or conv.get_str("data_format") != "NHWC":
            continue
        weights, scale = tfx_opt.to_numpy(conv.operands[1]), tfx_opt.to_numpy(y)
        if weights is None or scale is None or scale.shape not in ((), weights.shape[-1:]):
            continue
        build = tfx_opt.Builder.before(conv)
        conv.set_operand(1, tfx_opt.constant(build, weights * scale))
        print(f"folded {tfx_opt.node_name(product)} into {tfx_opt.node_name(conv)}")
        product.replace_with(x)
        break

tfx_opt.run_pipeline(module, "canonicalize", safe=True)  # Drops the old weights.
tfx_opt.save(module, sys.argv[2])
