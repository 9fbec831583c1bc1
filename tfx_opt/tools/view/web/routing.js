// Turns edges into wires. A wire runs from card to card: out of the frames around its tail, through the lanes of the
// group that holds both its ends, and into the frames around its head.

const PORT_SPACING = 16;
const ARROW = 6;
const TURN = 26;

// Edges between the same two folded groups are one wire.
function findWires(picture, views) {
  const wires = new Map();
  for (const edge of picture.edges) {
    const tail = viewOf(edge.source, views);
    const head = viewOf(edge.user, views);
    if (tail === head || edge.source.isInlined) continue;
    const result = tail.box === edge.source && edge.link === "data" ? edge.result : "";
    const port = head.box === edge.user ? edge.port : "";
    const key = `${tail.box.id} ${result} ${head.box.id} ${edge.link} ${port}`;
    if (!wires.has(key)) wires.set(key, { tail, head, result, link: edge.link, edges: [] });
    wires.get(key).edges.push(edge);
  }
  const found = [...wires.values()];
  placeExits(found);
  for (const [head, entering] of wiresBy("head", found)) head.entering = entering;
  return found;
}

// The wires that come near `area`, with their points. Most of a large graph's never need any.
function wiresIn(area, wires) {
  const near = wires.filter((wire) => overlaps(reachOf(wire), area));
  for (const wire of near) if (!wire.points) routeInto(wire.head);
  return near;
}

// A wire stays in the group that holds both its ends, and between their rows.
function reachOf(wire) {
  let { tail, head } = wire;
  while (tail.parent !== head.parent) {
    if (tail.depth >= head.depth) tail = tail.parent;
    else head = head.parent;
  }
  const [from, to] = [rowAround(tail), rowAround(head)];
  const isDownward = from.top < to.top;
  const top = isDownward ? wire.tail.y : to.top - TURN;
  const bottom = isDownward ? wire.head.y : from.bottom + TURN;
  return { x: tail.parent.x, y: top, width: tail.parent.width, height: bottom - top };
}

const middleOf = (view) => view.x + view.width / 2;

function portX(view, index, count, spacing) {
  return middleOf(view) + (index - (count - 1) / 2) * Math.min(spacing, (view.width - 16) / count);
}

function wiresBy(field, wires) {
  const groups = new Map();
  for (const wire of wires) cached(groups, wire[field], () => []).push(wire);
  return groups;
}

// Results leave a card in their order, so that a Switch has a false side and a true side.
function placeExits(wires) {
  for (const [view, leaving] of wiresBy("tail", wires)) {
    const results = [...new Set(leaving.map((wire) => wire.result))]
      .filter((result) => result !== "")
      .sort((a, b) => a - b);
    const places = new Map(
      results.map((result, index) => [result, portX(view, index, results.length, 3 * PORT_SPACING)]),
    );
    for (const wire of leaving) wire.exit = places.get(wire.result) ?? middleOf(view);
  }
}

// Wires enter in the order in which they arrive, so that they do not cross at the last moment.
function routeInto(head) {
  const arrivals = head.entering.map((wire) => {
    const points = (wire.points = pointsOf(wire));
    const last = points.findLastIndex((point) => !point.isOverHead);
    return { from: points[last].x, descent: points.slice(last + 1) };
  });
  arrivals.sort((one, other) => one.from - other.from);
  arrivals.forEach(({ descent }, index) => {
    for (const point of descent) point.x = portX(head, index, arrivals.length, PORT_SPACING);
  });
}

// The wire is upright at each point, and `way` is 1 if it goes down there or -1 if it goes up. It comes to one
// that `endsGap` from another row. The last few are `isOverHead`: straight above where it enters.
function pointsOf(wire) {
  let { tail, head } = wire;
  const leaving = [{ x: wire.exit, y: tail.y + tail.height, way: 1 }];
  const entering = [{ x: middleOf(head), y: head.y - ARROW, way: 1, isOverHead: true }];
  const runTo = (points, y, endsGap = false) =>
    points.push({ x: points.at(-1).x, y, way: 1, endsGap, isOverHead: points.at(-1).isOverHead });
  while (tail.parent !== head.parent) {
    if (tail.depth >= head.depth) {
      runTo(leaving, rowAround(tail).bottom);
      leaving.push(...lanePoints(tail.parent, tail.box.seat, OUTSIDE));
      tail = tail.parent;
      runTo(leaving, tail.y + tail.height);
    } else {
      runTo(entering, rowAround(head).top - ARROW, true);
      entering.push(...lanePoints(head.parent, OUTSIDE, head.box.seat).reverse());
      head = head.parent;
      runTo(entering, head.y - ARROW);
    }
  }
  runTo(leaving, rowAround(tail).bottom);
  runTo(entering, rowAround(head).top - ARROW, true);
  return [...leaving, ...lanePoints(tail.parent, tail.box.seat, head.box.seat), ...entering.reverse()];
}

function rowOfSlot(group, slot) {
  const { top, bottom } = group.rows[group.box.layout[0][slot][0]];
  return { top: group.y + top, bottom: group.y + bottom };
}

const rowAround = (view) => rowOfSlot(view.parent, view.box.seat);

const lanesByLayout = new Map();

function lanePoints(group, tail, head) {
  const { layout } = group.box;
  const [slots, routes] = layout;
  const lanes = cached(
    lanesByLayout,
    layout,
    () => new Map(routes.map(([from, to, ...rest]) => [`${from} ${to}`, rest])),
  );
  const way = tail !== OUTSIDE && head !== OUTSIDE && slots[head][0] < slots[tail][0] ? -1 : 1;
  const points = [];
  for (const slot of lanes.get(`${tail} ${head}`) ?? []) {
    const { top, bottom } = rowOfSlot(group, slot);
    const [first, last] = way > 0 ? [top - ARROW, bottom] : [bottom, top - ARROW];
    const x = group.x + group.xs[slot];
    if (points.at(-1)?.x === x) points.at(-1).y = last;
    else points.push({ x, y: first, way, endsGap: true }, { x, y: last, way });
  }
  return points;
}

// Only the stretches that touch `area`: a browser works out every dash of a path, seen or not. Those in the set
// `drawn` are left out too, and the others join it.
function pathOf(points, area, drawn = null) {
  const clipped = (y) => clamp(y, area.y, area.y + area.height);
  let path = "";
  let pen = null;
  for (let index = 1; index < points.length; index++) {
    const [from, to] = [points[index - 1], points[index]];
    if (Math.max(from.y, to.y) < area.y || Math.min(from.y, to.y) > area.y + area.height) continue;
    if (Math.max(from.x, to.x) < area.x || Math.min(from.x, to.x) > area.x + area.width) continue;
    const isUpright = from.x === to.x && from.way === to.way;
    const pull = from.way === to.way ? Math.abs(to.y - from.y) / 2 : TURN;
    const start = `M${from.x} ${isUpright ? clipped(from.y) : from.y}`;
    const stretch = isUpright
      ? `V${clipped(to.y)}`
      : `C${from.x} ${from.y + from.way * pull} ${to.x} ${to.y - to.way * pull} ${to.x} ${to.y}`;
    if (drawn?.has(start + stretch)) continue;
    drawn?.add(start + stretch);
    path += pen === from ? stretch : start + stretch;
    pen = to;
  }
  return path;
}

// From afar a bend is a corner, and stretches that many wires share are drawn once.
function roughPathOf(wires) {
  const drawn = new Set();
  for (const { points } of wires) {
    for (let index = 1; index < points.length; index++) {
      const [from, to] = [points[index - 1], points[index]];
      drawn.add(`M${Math.round(from.x)} ${from.y}L${Math.round(to.x)} ${to.y}`);
    }
  }
  return [...drawn].join("");
}
