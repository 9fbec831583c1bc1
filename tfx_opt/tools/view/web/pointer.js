// The mouse and fingers on the canvas: clicking, dragging, scrolling and pinching.

const LEAST_DRAG = 4;

const pointers = new Map();
let dragged = 0;

function listenToPointers() {
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (!pointers.size) dragged = 0;
    pointers.set(event.pointerId, pointOf(event));
  });
  canvas.addEventListener("pointermove", onPointerMove);
  for (const name of ["pointerup", "pointercancel"])
    addEventListener(name, (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("click", (event) => dragged < LEAST_DRAG && onCanvasClick(event.target));
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

function onPointerMove(event) {
  const from = pointers.get(event.pointerId);
  if (!from) return;
  const to = pointOf(event);
  pointers.set(event.pointerId, to);
  dragged += Math.hypot(to.x - from.x, to.y - from.y);
  if (dragged < LEAST_DRAG) return;
  // Only now, since a captured click would not say what it hit.
  canvas.setPointerCapture(event.pointerId);
  const other = [...pointers.values()].find((point) => point !== to);
  if (!other) return pan(from.x - to.x, from.y - to.y);
  const distanceTo = ({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1;
  zoomBy(distanceTo(to) / distanceTo(from), other.x, other.y);
}

// A pinch on a touchpad arrives as scrolling with Ctrl.
function onWheel(event) {
  event.preventDefault();
  const { x, y } = pointOf(event);
  if (event.ctrlKey || event.metaKey) zoomBy(Math.exp(-clamp(event.deltaY, -25, 25) / 100), x, y);
  else if (event.shiftKey) pan(event.deltaX || event.deltaY, 0);
  else pan(event.deltaX, event.deltaY);
}

function onCanvasClick(target) {
  const wire = target.closest(".edge");
  if (wire) {
    // An edge leads to its head, or from there back to its tail.
    const [from, to] = [Number(wire.dataset.from), Number(wire.dataset.to)];
    return goTo(state.selected === to ? from : to);
  }
  const hit = target.closest("[data-id]");
  if (!hit) return select(null);
  const box = shownPicture().boxes.get(Number(hit.dataset.id));
  const unfolds = box.members.length && !box.isOp && !isOpen(box);
  if (unfolds || target.closest(".toggle")) toggle(box);
  else select(box.id);
}
