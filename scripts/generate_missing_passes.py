"""Write the table at the end of docs/compatibility/missing.md from tfx_opt/pipeline/other_passes.toml.

With --check it only fails if the table is out of date.
"""

from __future__ import annotations

import sys
from pathlib import Path

from reference_pages.markdown import code_list, table

from tfx_opt.pipeline.unknown_names import passes_by_owner

PAGE = Path(__file__).resolve().parent.parent / "docs/compatibility/missing.md"
NOTICE = "<!-- The rest is written by scripts/generate_missing_passes.py. Change the source, and run it again. -->\n"
MOST_LISTED = 40


def cell(names: list[str]) -> str:
    if len(names) <= MOST_LISTED:
        return code_list(names)
    return f"[{len(names)} passes](../../tfx_opt/pipeline/other_passes.toml)"


def main() -> None:
    old = PAGE.read_text(encoding="utf-8")
    rows = [(owner, cell(names)) for owner, names in passes_by_owner().items()]
    new = "\n".join([old.partition(NOTICE)[0] + NOTICE, *table(["Of", "Missing"], rows)])
    if "--check" not in sys.argv:
        PAGE.write_text(new, encoding="utf-8")
    elif new != old:
        sys.exit(f"{PAGE.name} is out of date; run scripts/{Path(__file__).name}")


if __name__ == "__main__":
    main()
