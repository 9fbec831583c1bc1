"""Build the SavedModels of the `lite-models` tool and record their calls, without its slow conversions to TFLite.

TF_VENV/bin/python scripts/make_plain_models.py path/to/lite-models FOLDER
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    tool = runpy.run_path(sys.argv[1])
    for name, build in tool["MODELS"].items():
        (folder := Path(sys.argv[2], name)).mkdir(parents=True)
        tool["apart"](tool["record"], folder, build)
