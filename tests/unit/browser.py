"""Drives a page in Chromium through the DevTools protocol, so that keys take the path that a user's do."""

import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium")
PATIENCE = 120
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13}


def chromium_command(folder):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={folder / 'profile'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return [CHROMIUM, *flags]


@contextmanager
def opened_in_chromium(path):
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *chromium_command(path.parent)]
    command += ["--remote-debugging-pipe", "about:blank"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        try:
            yield Page(process, path.as_uri())
        finally:
            process.terminate()


class Page:
    def __init__(self, process, url):
        self._process = process
        self._unread = b""
        self._calls = 0
        self._session = {}
        self._events = set()
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        self._call("Page.enable")
        self._call("Page.setLifecycleEventsEnabled", enabled=True)
        loader = self._call("Page.navigate", url=url)["loaderId"]
        while (loader, "load") not in self._events:
            self._receive()

    def press(self, *keys):
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key) or ord(key.upper())}
            self._call("Input.dispatchKeyEvent", type="keyDown", text="" if key in KEY_CODES else key, **event)
            self._call("Input.dispatchKeyEvent", type="keyUp", **event)

    def evaluate(self, expression):
        return self._call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((each) => each.textContent)")

    def _call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            block = self._process.stdout.read(1 << 16)
            assert block, "Chromium has gone"
            self._unread += block
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        if message.get("method") == "Page.lifecycleEvent":
            self._events.add((message["params"]["loaderId"], message["params"]["name"]))
        return message
