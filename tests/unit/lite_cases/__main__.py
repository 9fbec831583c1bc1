"""Write each case as a .tflite file into the folder that is named."""

import sys
from pathlib import Path

import tfx_opt
from lite_cases import CASES

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name, text in CASES.items():
    tfx_opt.save(tfx_opt.parse(text), folder / f"{name}.tflite")
