"""The address, the keyboard, the mouse and small screens, in a browser."""

import pytest
from browser import NARROW
from viewed import CALLS, EXECUTOR, PASSES, layers


def test_back_forward_and_reload_follow_the_step_and_the_selection(view):
    viewer = view(EXECUTOR, PASSES)
    page = viewer.page

    def place():
        return page.locator("#steps").evaluate("(steps) => steps.selectedIndex"), viewer.selected

    viewer.card("clip").click()
    page.click("#next")
    viewer.card("last").click()
    page.reload()
    assert place() == (1, "last")
    for expected in [(1, "layer/clip"), (0, "layer/clip"), (0, "Overview")]:
        page.go_back()
        assert place() == expected
    page.go_forward()
    assert place() == (0, "layer/clip")


@pytest.mark.parametrize(
    ("address", "selected"),
    [
        ("#step=2&find=relu", "layer/clip"),
        ("#step=99&side=x&node=9999", "Not in this step"),
        ("#step=-1&node=%", "Overview"),
    ],
)
def test_an_address_that_was_typed(view, address, selected):
    assert view(EXECUTOR, PASSES, address=address).selected == selected


def test_the_keyboard_selects_and_folds(view):
    viewer = view(EXECUTOR)
    for key, selected in [
        ("ArrowDown", "x"),
        ("ArrowDown", "layer/square"),
        ("ArrowDown", "layer/shift"),
        ("u", "layer"),
    ]:
        viewer.press(key)
        assert viewer.selected == selected
    viewer.press("Enter")
    assert (viewer.card("shift").count(), viewer.texts(".card.selected .title")) == (0, ["layer"])
    viewer.press("Escape")
    assert viewer.selected == "Overview"
    viewer.go_to("minus")
    is_left = viewer.card("unused").bounding_box()["x"] < viewer.card("minus").bounding_box()["x"]
    viewer.press("ArrowLeft" if is_left else "ArrowRight")
    assert viewer.selected == "unused"
    viewer.press("ArrowUp", "u", "Shift+Enter")
    assert viewer.card("shift").count() == 1


def test_the_keyboard_reaches_the_links_of_the_panel_and_the_help(view):
    viewer = view(CALLS)
    viewer.go_to("func.call")
    viewer.press("p", "Tab", "Tab", "Tab", "Enter")
    assert viewer.selected == "other"
    viewer.press("?")
    assert viewer.page.is_visible("#keys")
    viewer.press("Escape")
    assert (viewer.page.is_hidden("#keys"), viewer.selected) == (True, "other")


def test_the_keyboard_and_the_mouse_both_move_and_zoom(view):
    viewer = view(layers(4, 10))
    mouse = viewer.page.mouse

    def top():
        return viewer.card("op_4").bounding_box()["y"]

    start = top()
    viewer.press("Shift+ArrowDown")
    assert top() == pytest.approx(start - 120)
    mouse.move(60, 300)
    mouse.down()
    mouse.move(60, 420, steps=3)
    mouse.up()
    assert top() == pytest.approx(start)
    mouse.wheel(0, 50)
    viewer.page.evaluate("new Promise(requestAnimationFrame)")
    assert top() == pytest.approx(start - 50)
    viewer.press("-")
    assert viewer.zoom == pytest.approx(0.8)
    viewer.page.click("#zoom-in")
    assert viewer.zoom == pytest.approx(1)
    viewer.press("0")
    assert all(
        viewer.is_in_sight(card) for card in (viewer.page.locator(".card").first, viewer.page.locator(".card").last)
    )


def test_the_page_works_at_375_pixels(view):
    viewer = view(EXECUTOR, PASSES, size=NARROW)
    page = viewer.page
    assert page.locator("#canvas").bounding_box()["width"] == 375
    assert page.locator("#canvas").bounding_box()["height"] > 500
    assert viewer.zoom >= 0.84
    page.tap("#next")
    viewer.card("clip").tap()
    assert viewer.selected == "layer/clip"
    assert viewer.is_in_sight(viewer.card("clip"))
    viewer.search("last")
    for control in ("#previous", "#steps", "#next", "#before", "#after", "#search", "#results", "#fit", "#panel"):
        box = page.locator(control).bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 375, control
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.tap("#handle")
    assert page.is_hidden("#panel")
