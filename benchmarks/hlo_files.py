"""Time the writing of weights as HLO, in text and as a proto.

python benchmarks/hlo_files.py [--millions 25]
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import tfx_opt
from tfx_opt.numerics.constants import to_constant


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--millions", type=int, default=25, help="of weights; ResNet-50 has 25")
    shape = (parser.parse_args().millions, 2000, 500)
    weights = to_constant(np.random.default_rng(0).standard_normal(shape, np.float32))
    body = f"%w = stablehlo.constant dense<0.0> : {weights.type} return %w : {weights.type}"
    module = tfx_opt.parse(f"func.func @main() -> {weights.type} {{ {body} }}")
    next(module.walk("stablehlo.constant")).set_attr("value", weights)
    with tempfile.TemporaryDirectory() as folder:
        for path in (Path(folder, "weights.hlo"), Path(folder, "weights.hlo.pb")):
            start = time.perf_counter()
            tfx_opt.save(module, path)
            print(f"{path.name}: {time.perf_counter() - start:.2f} s, {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
