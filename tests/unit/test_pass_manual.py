import subprocess
import sys
from pathlib import Path


def test_the_manual_shows_what_each_pass_does_to_its_example():
    script = Path(__file__).parents[2] / "scripts/generate_pass_manual.py"
    run = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
