"""Write the generated pages of docs/reference: the commands, the API, the passes and the ops.

Run it after changing a flag, a public name or its docstring, a pass or its output, or what an op has.
With --check it only fails if a page is out of date.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from reference_pages import api, commands, ops, passes

FOLDER = Path(__file__).resolve().parent.parent / "docs/reference"
NOTICE = "<!-- Written by scripts/generate_reference.py. Change the source, and run it again. -->\n"


def pages() -> dict[str, str]:
    lines = {"commands.md": commands.page(), "api.md": api.page(), "ops.md": ops.page(), **passes.pages()}
    return {name: NOTICE + "\n".join(page).rstrip() + "\n" for name, page in lines.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    stale = []
    for name, text in pages().items():
        path = arguments.folder / name
        if not arguments.check:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(name)
    if stale:
        sys.exit(f"out of date: {', '.join(stale)}; run scripts/{Path(__file__).name}")


if __name__ == "__main__":
    main()
