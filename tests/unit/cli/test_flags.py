import re
import subprocess
import sys
from importlib import import_module

import click
import pytest

from tfx_opt.cli import opt

NAMES = ["opt", "run", "translate", "inspect", "reduce", "checks"]
MAINS = [import_module(f"tfx_opt.cli.{name}").command for name in NAMES]
COMMANDS = [command for main in MAINS for command in (main, *getattr(main, "commands", {}).values())]


def help_of(command, capsys):
    with pytest.raises(click.exceptions.Exit):
        command.make_context(command.name, ["-h"])
    return capsys.readouterr().out


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_flag_that_help_lists_is_accepted(command, capsys):
    rows = re.findall(r"^  (-\S.*?)(?:  |$)", help_of(command, capsys), re.MULTILINE)
    listed = [(flag, row) for row in rows for flag in re.findall(r"(?:^|[,/] )(-[\w-]+)", row)]
    assert "--help" in dict(listed)
    refused = {}
    for flag, row in listed:
        takes_value = not row.split()[-1].startswith(("-", "[="))
        try:
            command.make_context(command.name, [flag, *["1"] * takes_value])
        except (click.exceptions.Exit, click.BadParameter, FileNotFoundError):
            pass  # The flag is known. It ends the run, or the trouble is with a value.
        except click.UsageError as error:
            refused[flag] = error.format_message()
    assert refused == {}


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--no-verify-each", False),
        ("-no-verify-each", False),
        ("--no-verify-each=false", True),
        ("-verify-each=0", False),
    ],
)
def test_a_switch_is_turned_off_either_way(flag, value):
    assert opt.command.make_context("tfx-opt", [flag]).params["verify_each"] is value


def test_a_run_on_text_loads_no_other_format(tmp_path):
    (tmp_path / "a.mlir").write_text("module {}")
    command = [sys.executable, "-X", "importtime", "-c", "from tfx_opt.cli.launch import opt; opt()"]
    imports = subprocess.run([*command, tmp_path / "a.mlir", "-cse"], capture_output=True, text=True, check=True).stderr
    assert "tfx_opt.text.parser" in imports
    assert "formats.graphdef" not in imports and "formats.tflite" not in imports
