from __future__ import annotations

from typing import Literal

from tfx_opt.pipeline import pipeline


@pipeline("tf-layout-optimization")
def optimize_layouts(
    *, force_data_format: Literal["", "NHWC", "NCHW"] = "", skip_fold_transpose_in_ops: bool = False
) -> str:
    """Assign data formats, then move the new transposes up and down until most of them cancel.

    `force-data-format` is that of `tf-layout-assignment`. A max pool or a batch norm that follows a remaining
    transpose absorbs it, and so gets its old format back; `skip-fold-transpose-in-ops` prevents that.
    """
    forced = f"{{force-data-format={force_data_format}}}" if force_data_format else ""
    fold = f"fold-transpose-in-ops={str(not skip_fold_transpose_in_ops).lower()}"
    moves = [f"tf-move-transposes{{direction={direction} {fold}}}" for direction in ("begin", "end")]
    return ",".join([f"tf-layout-assignment{forced}", *moves])
