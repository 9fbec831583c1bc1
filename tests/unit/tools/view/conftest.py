import os

import pytest
from browser import CHROMIUM, WIDE, Viewer, running_chromium

import tfx_opt
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.tools.view.page import render_page


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("there is no `chromium` on PATH")
    with running_chromium() as running:
        yield running


@pytest.fixture(scope="session")
def context(chromium):
    return chromium.new_context(has_touch=True)


@pytest.fixture
def open_page(context):
    """Opens a file. The test fails if the page raises an error, or asks for any other file."""
    viewers = []

    def open(path, address="", size=WIDE):
        page = context.new_page()
        page.set_viewport_size(size)
        viewers.append(Viewer(page, path.as_uri() + address))
        return viewers[-1]

    yield open
    for viewer in viewers:
        viewer.page.close()
        assert not viewer.errors
        assert len({url.partition("#")[0] for url in viewer.requests}) == 1


@pytest.fixture
def view(open_page, tmp_path):
    def view(text, passes=None, title="graph", **options):
        page = render_page(tfx_opt.parse(text), title, passes and parse_pipeline(passes))
        (path := tmp_path / "graph.html").write_text(page, encoding="utf-8")
        return open_page(path, **options)

    return view
