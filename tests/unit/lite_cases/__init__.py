"""Models of one tfl op each. `recorded.npz` has calls of them, with the results of TFLite's reference kernels.

To record again, after changing a case:

    PYTHONPATH=tests/unit python -m lite_cases FOLDER
    python scripts/compare_lite.py FOLDER --record tests/unit/lite_cases/recorded.npz    # needs TensorFlow
"""

from pathlib import Path

from lite_cases import elementwise, layers, moving
from lite_cases.case import CASES

__all__ = ["CASES", "RECORDED", "elementwise", "layers", "moving"]

RECORDED = Path(__file__).with_name("recorded.npz")
