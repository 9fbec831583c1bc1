"""Reads the pages of the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def blocks(page, language):
    return [code for kind, code in BLOCK.findall(page.read_text(encoding="utf-8")) if kind == language]


def spans(text):
    """What stands between backquotes."""
    return re.findall(r"`([^`\n]+)`", text)


def tables(page):
    """The rows of cells in each table, by its first heading. Tables that have the same one are joined."""
    found = {}
    for table in re.findall(r"(?:^\|.*\n)+", prose(page), re.MULTILINE):
        header, _, *rows = [
            [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in table.splitlines()
        ]
        found.setdefault(header[0], []).extend(rows)
    return found
