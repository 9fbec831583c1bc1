// Draws the scene. Only what is in or near the window gets elements, so the size of the graph does not matter.

const LINK_CLASSES = { data: "flows", control: "waits", back: "back", call: "calls" };
const CROWD = 100;

// The picture as it is folded now.
const scene = { views: new Map(), wires: [], marks: null, headings: [] };

function buildScene() {
  const picture = shownPicture();
  scene.views = arrange(picture.root);
  scene.wires = findWires(picture, scene.views);
  scene.marks = findMarks();
}

const rootView = () => scene.views.values().next().value;

function overlaps(one, other) {
  return (
    one.x <= other.x + other.width &&
    other.x <= one.x + one.width &&
    one.y <= other.y + other.height &&
    other.y <= one.y + one.height
  );
}

// From afar there is no text, which nobody could read, and no control edge, which nobody could tell from data.
function drawScene(area, withText) {
  const views = [...scene.views.values()].filter((view) => view.parent && overlaps(view, area));
  const frames = views.filter((view) => view.isOpen);
  const wires = wiresIn(area, withText ? scene.wires : scene.wires.filter((wire) => wire.link !== "control"));
  const selected = selectedBox();
  const isTraced = (wire) => wire.tail.box === selected || wire.head.box === selected;
  scene.headings = (withText ? frames : []).map((view) => ({ view, element: drawHeading(view) }));
  byId("scene").classList.toggle("far", !withText);
  fill(byId("scene"), [
    frames.map(drawFrame),
    drawWires(
      wires.filter((wire) => !isTraced(wire)),
      area,
      "",
      withText,
    ),
    drawWires(wires.filter(isTraced), area, "traced", withText),
    withText && placeLabels(wires, area).map(drawLabel),
    views.filter((view) => !view.isOpen).map(withText ? drawCard : drawFarCard),
    scene.headings.map(({ element }) => element),
  ]);
}

function drawWires(wires, area, name, isNear) {
  if (!isNear) return [...wiresBy("link", wires)].map(([link, alike]) => drawFarWires(alike, link, name));
  // In a crowd, a lane that many share is drawn for the first of each kind only.
  const drawn = new Map();
  const paths = wires.map((wire) =>
    pathOf(wire.points, area, wires.length > CROWD ? cached(drawn, wire.link, () => new Set()) : null),
  );
  return wires.map((wire, index) => paths[index] && drawWire(wire, paths[index], name));
}

function drawFarWires(wires, link, name) {
  const path = svg("path", { class: "wire", d: roughPathOf(wires) });
  return svg("g", { class: classes("edge", link === "back" && "back", name) }, path);
}

function drawWire({ points, link, tail, head }, d, name) {
  const { x, y } = points.at(-1);
  return svg(
    "g",
    { class: classes("edge", LINK_CLASSES[link], name), "data-from": tail.box.id, "data-to": head.box.id },
    svg("path", { class: "wire", d }),
    svg("path", { class: "arrow", d: `M${x - 3.5} ${y - 1}h7l-3.5 ${ARROW + 1}z` }),
    svg("path", { class: "reach", d }),
  );
}

function drawLabel({ x, y, text, link }) {
  return svg("text", { class: classes("label", LINK_CLASSES[link]), x, y: y + 4 }, text);
}

function outline(name, { width, height }, margin) {
  return svg("rect", {
    class: name,
    x: -margin,
    y: -margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
    rx: 6 + margin,
  });
}

// The rings that say that a box is marked, or selected.
function drawRings(view) {
  const isMarked = scene.marks.own.has(view.box.id);
  return [
    isMarked && outline("ring", view, 3),
    view.box.id === state.selected && outline("halo", view, isMarked ? 7 : 3),
  ];
}

function classesOf(box) {
  const kind =
    box.form && !(box.isSymbol && box.members.length) && box.form.role !== "wrapper" ? box.form.kind : "group";
  return classes(kind, scene.marks.own.get(box.id), box.id === state.selected && "selected");
}

const movedTo = (x, y) => `translate(${x} ${y})`;

function drawFrame(view) {
  return svg(
    "g",
    { class: classesOf(view.box), transform: movedTo(view.x, view.y) },
    outline(view.depth % 2 ? "frame" : "frame even", view, 0),
    drawRings(view),
  );
}

function drawHeading({ box }) {
  const width = headingWidth(box);
  return svg(
    "g",
    { class: classes("heading", box.id === state.selected && "selected"), "data-id": box.id },
    outline("body", { width, height: BAND - 2 }, 0),
    svg("text", { class: "title", x: TOGGLE, y: 15 }, cardOf(box).title),
    drawToggle(0, "−"),
    drawBadges(box, width + 6, 4),
  );
}

// A frame's heading stays in sight while any of its top edge is.
function slideHeadings(left) {
  for (const { view, element } of scene.headings) {
    const x = clamp(left, view.x, view.x + view.width - headingWidth(view.box) - 10);
    element.setAttribute("transform", movedTo(x + 5, view.y + 5));
  }
}

function drawToggle(x, sign) {
  return svg(
    "g",
    { class: "toggle" },
    svg("rect", { x, width: TOGGLE, height: BAND }),
    svg("text", { x: x + TOGGLE / 2, y: 16 }, sign),
  );
}

function drawFarCard(view) {
  const { box, x, y, width, height } = view;
  return svg("rect", { class: `card speck ${classesOf(box)}`, "data-id": box.id, x, y, width, height });
}

function drawCard(view) {
  const { box, width, height } = view;
  const card = cardOf(box);
  const isGroup = box.members.length > 0;
  const band = height > BAND ? `M0 ${BAND}V6q0 -6 6 -6H${width - 6}q6 0 6 6V${BAND}z` : null;
  const firstRow = BAND + 2 + (card.subtitle ? LINE : 0);
  return svg(
    "g",
    { class: `card ${classesOf(box)}`, "data-id": box.id, transform: movedTo(view.x, view.y) },
    isGroup && svg("rect", { class: "under", x: 3, y: 3, width, height, rx: 6 }),
    band ? [outline("body", view, 0), svg("path", { class: "band", d: band })] : outline("band", view, 0),
    drawRings(view),
    svg("title", {}, [box.form?.op ?? box.title, box.name].filter(Boolean).join("\n")),
    svg("text", { class: "title", x: INSET, y: 16 }, card.title),
    card.subtitle && svg("text", { class: "faint", x: INSET, y: BAND + 14 }, card.subtitle),
    card.rows.map((row, index) => drawRow(row, firstRow + index * LINE, width)),
    isGroup && drawToggle(width - TOGGLE, "+"),
    drawShares(card),
    drawBadges(box, 6, -9),
  );
}

function drawRow({ source, port, value }, y, width) {
  const mark = source && scene.marks.own.get(source.id);
  const own = source
    ? {
        class: classes("row", mark, mark && "marked", source.id === state.selected && "selected"),
        "data-id": source.id,
      }
    : {};
  return svg(
    "g",
    own,
    source && svg("rect", { x: 2, y, width: width - 4, height: LINE, rx: 3 }),
    svg("text", { class: "faint", x: INSET, y: y + 12 }, port),
    svg("text", { class: "end", x: width - INSET, y: y + 12 }, value),
  );
}

function drawShares({ shares, width, height }) {
  let x = INSET;
  return shares.map(([kind, share]) => {
    const bar = { class: `share ${kind}`, x, y: height - 10, width: share * (width - 2 * INSET), height: 4 };
    x += bar.width;
    return svg("rect", bar);
  });
}

// How many nodes inside a group have each mark.
function drawBadges(box, left, y) {
  const counts = scene.marks.inside.get(box.id) ?? {};
  let x = left;
  return MARKS.filter((mark) => counts[mark]).map((mark) => {
    const text = SIGNS[mark] + counts[mark];
    const width = widthOf(text, "label") + 12;
    const transform = movedTo(x, y);
    x += width + 3;
    return svg(
      "g",
      { class: `badge ${mark}`, transform },
      svg("rect", { width, height: 14, rx: 7 }),
      svg("text", { x: width / 2, y: 11 }, text),
    );
  });
}
