"""Starts the commands as processes."""

import os
import shlex
import subprocess
import sysconfig

import pytest

MODEL = """func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
"""
ENVIRONMENT = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, devices and signals")


def shell(script, folder, **streams):
    """Run a line as a user would type it in `folder`."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(script, shell=True, cwd=folder, env=ENVIRONMENT, text=True, timeout=120, **streams)


def start(line, folder):
    """The command itself, with no shell between, for a test to signal."""
    return subprocess.Popen(shlex.split(line), cwd=folder, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True)
