"""The generated pages of docs/reference."""

import subprocess
import sys

from manual import ROOT

import tfx_opt


def check(*flags):
    command = [sys.executable, ROOT / "scripts/generate_reference.py", "--check", *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_every_page_is_up_to_date():
    run = check()
    assert run.returncode == 0, run.stderr


def test_the_check_names_a_page_that_is_not_and_writes_nothing(tmp_path):
    (tmp_path / "api.md").write_text("old")
    run = check("--folder", tmp_path)
    assert run.returncode == 1
    assert "api.md" in run.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_every_public_name_has_a_section():
    page = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    assert [name for name in tfx_opt.__all__ if f"\n### {name}\n" not in page] == []


def test_every_member_of_the_api_has_a_meaning():
    lines = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.endswith("|  |")] == []
