// The keys. The dialog in page.html lists them.

const PAN_STEP = 120;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const KEYS = {
  "/": () => (search.box.focus(), search.box.select()),
  "[": () => turnTo(state.step - 1),
  "]": () => turnTo(state.step + 1),
  b: () => turnTo(state.step, state.side === "after" ? "before" : "after"),
  u: selectGroupAround,
  p: () => (raiseSheet(true), panel.focus()),
  "+": () => zoomBy(1.25),
  "=": () => zoomBy(1.25),
  "-": () => zoomBy(0.8),
  0: fitAll,
  "?": () => byId("keys").showModal(),
  Escape: () => (canvas.focus(), select(null)),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, dialog")) return;
  const arrow = ARROWS[event.key];
  const box = selectedBox();
  if (arrow && !event.target.closest("select")) {
    if (event.shiftKey) pan(arrow[0] * PAN_STEP, arrow[1] * PAN_STEP);
    else moveSelection(...arrow);
  } else if (event.key === "Enter" && !event.target.closest("button, summary, select") && box?.members.length) {
    (event.shiftKey ? unfoldAll : toggle)(box);
  } else if (Object.hasOwn(KEYS, event.key)) {
    KEYS[event.key]();
  } else {
    return;
  }
  event.preventDefault();
}

function selectGroupAround() {
  const around = selectedBox()?.parent;
  if (around?.parent) goTo(around.id);
}

function moveSelection(right, down) {
  const box = selectedBox();
  const from = box && viewOf(box, scene.views);
  const next = from ? (down && alongWire(from, down)) || beside(from, right, down) : firstInSight();
  if (next?.parent) update({ selected: next.box.id }, { inSight: true });
}

function firstInSight() {
  return best(cardsInSight(), (view) => view.y) ?? startOf(rootView());
}

// Data is followed before control, and a near box before a far one.
function alongWire(view, down) {
  if (view.isOpen && down > 0) return startOf(view);
  const [near, far] = down > 0 ? ["tail", "head"] : ["head", "tail"];
  const distance = (wire) =>
    Math.hypot(middleOf(wire[far]) - middleOf(view), wire[far].y - view.y) + (wire.link === "control") * 1e6;
  return best(
    scene.wires.filter((wire) => wire[near] === view),
    distance,
  )?.[far];
}

function beside(from, right, down) {
  return best(scene.views.values(), (view) => {
    const [dx, dy] = [middleOf(view) - middleOf(from), view.y - from.y];
    const ahead = dx * right + dy * down;
    return view.isOpen || ahead <= 0 ? Infinity : ahead + 4 * Math.abs(dx * down + dy * right);
  });
}
