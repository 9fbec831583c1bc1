"""Stepping through passes, in a browser."""

import re

import pytest
from viewed import EXECUTOR, PASSES


def counts(texts):
    return {re.search("[a-z]+", text)[0]: int(re.search(r"\d+", text)[0]) for text in texts}


def test_the_header_the_panel_and_the_picture_agree(view):
    viewer = view(EXECUTOR, PASSES)
    # Pruning; a pass that does nothing; moving into an island; and out of it, where two negations cancel.
    for expected in [{"removed": 1}, {}, {}, {"changed": 1, "removed": 2}]:
        viewer.page.click("#next")
        assert counts(viewer.texts("#counts button")) == expected
        assert counts(viewer.texts("#panel :is(.added, .changed, .removed) h3")) == expected
        assert ("no node changed" in viewer.texts("#counts")[0]) == (not expected)
        drawn = {}
        for side in ("#before", "#after"):
            viewer.page.click(side)
            marked = {mark: len(viewer.texts(f".card.{mark}, .row.{mark}")) for mark in ("added", "changed", "removed")}
            drawn |= {mark: count for mark, count in marked.items() if count}
        assert drawn == expected
    viewer.card("last").click()
    assert viewer.texts(".notice.changed code") == ["operand x: tf.Neg plus → tf.Relu layer/clip"]


def test_a_folded_group_counts_what_changed_in_it(view):
    viewer = view(EXECUTOR, PASSES, address="#step=4")
    viewer.page.locator(".heading", has_text="@f").locator(".toggle").click()
    assert viewer.texts(".card .badge") == ["~1", "\u22122"]


def test_stepping_keeps_the_selection_where_it_is_and_the_zoom(view):
    viewer = view(EXECUTOR, PASSES)
    viewer.card("clip").click()
    viewer.press("+")
    zoom, place = viewer.zoom, viewer.card("clip").locator(".band").bounding_box()
    for key in "]]]]b[[":
        viewer.press(key)
        assert (viewer.selected, viewer.texts(".card.selected .title"), viewer.zoom) == ("layer/clip", ["Relu"], zoom)
        assert viewer.card("clip").locator(".band").bounding_box() == pytest.approx(place, abs=1)


def test_a_removed_node_can_be_seen_where_it_was(view):
    viewer = view(EXECUTOR, PASSES, address="#step=1")
    assert viewer.card("unused").count() == 0
    viewer.click("#panel .removed .entry", "unused")
    assert viewer.is_in_sight(viewer.page.locator(".card.removed.selected"))
    assert viewer.wire("clip", "unused").count() == 1
    viewer.press("]", "]")
    assert viewer.texts(".notice b") == ["Removed by tf-executor-graph-pruning"]
    viewer.click(".notice .link", "Show where it was")
    assert viewer.page.input_value("#steps").startswith("1. ")
    assert viewer.is_in_sight(viewer.card("unused"))
