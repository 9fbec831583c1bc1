"""Joins the markup, the style, the scripts and the data into one page."""

from __future__ import annotations

import html
import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from tfx_opt.ir import Operation
from tfx_opt.ir.spelling import printable
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import Nest
from tfx_opt.tools.view.data import Json
from tfx_opt.tools.view.recording import Recorder

_WEB = Path(__file__).with_name("web")
_STYLES = "page graph panel"
_SCRIPTS = (
    "dom model marks folding cards arranging routing labels drawing camera pointer widgets details overview search "
    "panel header address actions keyboard main"
)


def render_page(module: Operation, title: str, pipeline: Nest | None = None) -> str:
    """The page for `module`, and for what each pass of `pipeline` makes of it. This changes the module."""
    recorder = Recorder()
    recorder.record("input", module)
    if pipeline is not None:
        PassManager(pipeline, [recorder]).run(module)
    return page_of(title, recorder.data.as_json())


def page_of(title: str, data: Json) -> str:
    # With no "<" in it, nothing in the data can end its script element.
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = '\n"use strict";\n' + _joined(_SCRIPTS, "js")
    # The page may fetch nothing, and run no script but this one.
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'"
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(printable(title))}</title>\n"
        f"<style>\n{_joined(_STYLES, 'css')}</style>\n{_joined('page', 'html')}"
        f'<script id="data" type="application/json">{embedded}</script>\n<script>{script}</script>\n</html>\n'
    )


def _joined(names: str, suffix: str) -> str:
    return "\n".join([(_WEB / f"{name}.{suffix}").read_text("utf-8") for name in names.split()])
