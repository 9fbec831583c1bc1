// Which part of the scene is in the window. `x` and `y` are the point of the scene at its top left corner.

const ZOOM = { least: 0.01, withText: 0.35, readable: 0.85, most: 3 };
const MARGIN = 24;

const canvas = byId("canvas");
const camera = { x: 0, y: 0, zoom: 1 };
let drawn = null;

function windowArea() {
  return {
    x: camera.x,
    y: camera.y,
    width: canvas.clientWidth / camera.zoom,
    height: canvas.clientHeight / camera.zoom,
  };
}

function holds(outer, inner) {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    outer.x + outer.width >= inner.x + inner.width &&
    outer.y + outer.height >= inner.y + inner.height
  );
}

// Draws again if the scene has changed, or if the window has left what was drawn.
function show({ changed = false } = {}) {
  const area = windowArea();
  const withText = camera.zoom >= ZOOM.withText;
  if (changed || drawn.withText !== withText || !holds(drawn, area)) {
    drawn = {
      x: area.x - area.width / 2,
      y: area.y - area.height / 2,
      width: 2 * area.width,
      height: 2 * area.height,
      withText,
    };
    drawScene(drawn, withText);
  }
  byId("scene").setAttribute("transform", `scale(${camera.zoom}) translate(${-camera.x} ${-camera.y})`);
  slideHeadings(camera.x);
}

// By pixels of the screen. Some of the graph always stays in the window.
function pan(right, down) {
  const { width, height } = windowArea();
  camera.x = clamp(camera.x + right / camera.zoom, -0.9 * width, rootView().width - 0.1 * width);
  camera.y = clamp(camera.y + down / camera.zoom, -0.9 * height, rootView().height - 0.1 * height);
  show();
}

// The point at `x` and `y`, in pixels of the canvas, stays where it is.
function setZoom(zoom, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const next = clamp(zoom, Math.min(ZOOM.least, zoomToFit()), ZOOM.most);
  camera.x += x / camera.zoom - x / next;
  camera.y += y / camera.zoom - y / next;
  camera.zoom = next;
}

function zoomBy(factor, x, y) {
  setZoom(camera.zoom * factor, x, y);
  show();
}

function zoomToFit() {
  const { width, height } = rootView();
  return Math.min(1, canvas.clientWidth / (width + 2 * MARGIN), canvas.clientHeight / (height + 2 * MARGIN));
}

function centreOn({ x, y, width, height }) {
  const area = windowArea();
  camera.x = x + (width - area.width) / 2;
  camera.y = y + (height - area.height) / 2;
}

function fitAll() {
  camera.zoom = zoomToFit();
  centreOn(rootView());
  show();
}

// All of a small graph. Of a large one the beginning, at a size that can be read.
function aimAtStart() {
  const main = viewOf(mainOf(shownPicture().root), scene.views);
  camera.zoom =
    zoomToFit() >= ZOOM.readable ? zoomToFit() : clamp(canvas.clientWidth / (main.width + MARGIN), ZOOM.readable, 1);
  centreOn(rootView());
  const area = windowArea();
  if (rootView().width > area.width) centreOn(widestAround(startOf(main), area.width));
  camera.y = rootView().height > area.height ? main.y - MARGIN : (rootView().height - area.height) / 2;
  bringIntoSight(startOf(main));
}

function widestAround(view, mostWidth) {
  return view.parent?.width <= mostWidth ? widestAround(view.parent, mostWidth) : view;
}

// Of a frame that is too large for the window, its beginning.
function bringIntoSight(view) {
  if (camera.zoom < ZOOM.readable * 0.8) {
    camera.zoom = ZOOM.readable;
    centreOn(view);
  }
  const area = windowArea();
  if (holds(area, view)) return;
  if (view.isOpen && (view.width > area.width || view.height > area.height)) {
    const start = startOf(view);
    if (holds(area, start) && view.y >= area.y) return;
    centreOn(widestAround(start, Math.min(view.width, area.width)));
    camera.y = Math.max(view.y - 3 * MARGIN, start.y + start.height + MARGIN - area.height);
  } else {
    centreOn(view);
  }
}

// Builds the scene again. The first of `anchors` that is in both the old and the new one keeps its place in the window.
function rebuildAround(anchors) {
  const places = anchors.map((view) => ({ id: view.box.id, x: middleOf(view) - camera.x, y: view.y - camera.y }));
  buildScene();
  const { boxes } = shownPicture();
  const viewNow = (id) => scene.views.get(boxes.get(id) ?? boxes.get(DATA.steps[state.step].heirs[id]));
  const kept = places.find(({ id }) => viewNow(id));
  if (!kept) return;
  const view = viewNow(kept.id);
  camera.x = middleOf(view) - kept.x;
  camera.y = view.y - kept.y;
}

// The cards in the window, those in its middle first.
function cardsInSight() {
  const area = windowArea();
  const distance = (view) => Math.hypot(middleOf(view) - middleOf(area), view.y - area.y - area.height / 2);
  const cards = [...scene.views.values()].filter((view) => !view.isOpen && overlaps(view, area));
  return cards.sort((one, other) => distance(one) - distance(other));
}
