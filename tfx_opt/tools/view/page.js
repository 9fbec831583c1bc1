"use strict";
// Graphviz laid out each group with its members folded. Unfolding one stretches that layout around it.
// The user's text reaches the page only through textContent.

const data = JSON.parse(document.getElementById("data").textContent);
const [canvas, scene, panel, steps, search] = ["canvas", "scene", "panel", "steps", "search"].map((id) =>
  document.getElementById(id),
);
const PADDING = 14;
const HEADING = 26;
const MOST_LISTED = 100;
const UNFOLDED_AT_FIRST = 45;

const view = { x: 0, y: 0, scale: 1 };
const folding = new Map(); // The user's choices, by path, so that they carry over to other steps.
let boxes, edges, step, selected;

function load(index) {
  step = data.steps[index];
  steps.value = index;
  document.getElementById("counts").textContent = step.counts;
  ({ boxes, edges } = data.pictures[step.picture]);
  for (const box of boxes) {
    [box.label, box.sublabel, box.title, box.name] = box.texts.map((number) => data.texts[number]);
    Object.assign(box, { members: [], count: 0, holdsChanges: false, open: false, outer: boxes[box.parent] });
    box.path = box.outer ? `${box.outer.path}\n${box.title} ${box.name}` : "";
    box.outer?.members.push(box);
  }
  for (const box of boxes.slice(1).reverse()) {
    box.outer.count += box.count || 1;
    box.outer.holdsChanges ||= step.changed && (box.holdsChanges || Boolean(box.mark));
  }
  unfoldAtFirst();
  select(null);
  fit(boxes[0]);
}

function unfoldAtFirst() {
  let shown = 0;
  const pending = [boxes[0]];
  for (const box of pending) {
    const fits = pending.length === 1 || shown + box.members.length <= UNFOLDED_AT_FIRST;
    box.open = box.members.length > 0 && (folding.get(box.path) ?? (fits || box.outer.members.length === 1));
    if (box.open) {
      shown += box.members.length;
      pending.push(...box.members);
    }
  }
}

// Along one axis, the function from Graphviz's coordinates to ones with room for the unfolded members.
function stretch(members, axis) {
  const growths = new Map();
  for (const member of members.filter((each) => each.open)) {
    const [centre, size] = [member.centre[axis], member.size[axis]];
    const extra = Math.max(member.extent[axis] - size, growths.get(centre)?.extra ?? 0);
    growths.set(centre, { start: centre - size / 2, size, extra });
  }
  const all = [...growths.values()];
  return (at) => all.reduce((sum, g) => sum + g.extra * Math.min(Math.max((at - g.start) / g.size, 0), 1), at);
}

// Sets each visible box's extent, and its members' corners and its curves relative to its own corner.
function measure(box) {
  box.extent = box.size;
  if (!box.open) return;
  box.members.forEach(measure);
  const warps = [0, 1].map((axis) => stretch(box.members, axis));
  box.curves = box.links.map((link) => link[3].map((value, i) => warps[i % 2](value)));
  for (const member of box.members) member.corner = [];
  box.extent = [0, 1].map((axis) => {
    const points = box.curves.flatMap((curve) => curve.filter((_, i) => i % 2 === axis));
    for (const member of box.members) {
      const [low, high] = [-1, 1].map((side) => warps[axis](member.centre[axis] + (side * member.size[axis]) / 2));
      member.corner[axis] = (low + high - member.extent[axis]) / 2;
      points.push(member.corner[axis], member.corner[axis] + member.extent[axis]);
    }
    const shift = (axis ? HEADING : PADDING) - points.reduce((a, b) => Math.min(a, b));
    for (const member of box.members) member.corner[axis] += shift;
    for (const curve of box.curves) for (let i = axis; i < curve.length; i += 2) curve[i] += shift;
    const least = axis ? 0 : 7 * (box.label.length + box.sublabel.length) + 50;
    return Math.max(points.reduce((a, b) => Math.max(a, b)) + shift + PADDING, least);
  });
}

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function draw(box, parent, x, y) {
  const [width, height] = box.extent;
  box.place = [x, y];
  const marks = [box.open && "open", step.changed && box.mark, box.holdsChanges && "holds-changes"];
  const group = add(parent, "g", { class: [box.kind, ...marks, box === selected && "selected"].filter(Boolean).join(" ") });
  if (box.outer) {
    add(group, "rect", { x, y, width, height, rx: box.kind === "argument" ? 13 : 4 }).onclick = () => click(box);
    if (box.open) {
      add(group, "text", { x: x + 8, y: y + 17 }, `− ${box.label} ${box.sublabel}`);
    } else {
      const minor = box.members.length ? box.sublabel || `${box.count} nodes` : box.sublabel;
      add(group, "text", { x: x + width / 2, y: y + 17 }, (box.members.length ? "+ " : "") + box.label);
      add(group, "text", { x: x + width / 2, y: y + 32, class: "minor" }, minor);
    }
  }
  if (!box.open) return;
  const lines = add(group, "g");
  for (const member of box.members) draw(member, group, x + member.corner[0], y + member.corner[1]);
  box.links.forEach(([tail, head, isControl], index) => {
    const curve = box.curves[index].map((value, i) => value + (i % 2 ? y : x));
    drawEdge(lines, box.members[tail], box.members[head], curve, isControl ? "control" : "");
  });
}

// Stretching can pull a curve's ends away from their boxes, so they are put back on the borders.
function drawEdge(parent, tail, head, curve, style) {
  const middle = (box) => box.place.map((value, axis) => value + box.extent[axis] / 2);
  const points = curve.length >= 8 ? curve : [tail, tail, head, head].flatMap(middle);
  const isDown = middle(tail)[1] < middle(head)[1];
  for (const [box, at, atBottom] of [[tail, 0, isDown], [head, points.length - 2, !isDown]]) {
    points[at] = Math.min(Math.max(points[at], box.place[0] + 4), box.place[0] + box.extent[0] - 4);
    points[at + 1] = box.place[1] + (atBottom ? box.extent[1] : 0);
  }
  if (curve.length < 8) points[3] = points[5] = (points[1] + points[7]) / 2;
  add(parent, "path", { class: `edge ${style}`, d: `M${points.slice(0, 2)}C${points.slice(2)}` });
}

function visibleFor(box) {
  if (!box.outer) return box;
  const outer = visibleFor(box.outer);
  return outer === box.outer && outer.open ? box : outer;
}

function redraw() {
  scene.replaceChildren();
  measure(boxes[0]);
  draw(boxes[0], scene, 0, 0);
  // Other edges stop at the groups that hold their ends. The selected node's go all the way.
  for (const [tail, head, isControl] of edgesOf(selected).slice(0, MOST_LISTED)) {
    const ends = [visibleFor(boxes[tail]), visibleFor(boxes[head])];
    if (ends[0].outer !== ends[1].outer) drawEdge(scene, ...ends, [], isControl ? "traced control" : "traced");
  }
  move();
}

const edgesOf = (box) => edges.filter(([tail, head]) => boxes[tail] === box || boxes[head] === box);

function move() {
  scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
}

function fit(box) {
  const { width, height } = canvas.getBoundingClientRect();
  view.scale = Math.min((width - 20) / box.extent[0], (height - 20) / box.extent[1], 1.2);
  view.x = width / 2 - view.scale * (box.place[0] + box.extent[0] / 2);
  view.y = height / 2 - view.scale * (box.place[1] + box.extent[1] / 2);
  move();
}

function click(box) {
  if (dragged > 4) return;
  const before = box.place;
  if (box.members.length) folding.set(box.path, (box.open = !box.open));
  select(box);
  view.x += view.scale * (before[0] - box.place[0]);
  view.y += view.scale * (before[1] - box.place[1]);
  if (box.open && box.extent[1] * view.scale > canvas.clientHeight) fit(box);
  move();
}

function reveal(box) {
  for (let outer = box.outer; outer; outer = outer.outer) outer.open = true;
  select(box);
  fit(box);
}

function list(heading, items) {
  if (items.length) add(panel, "h3", {}, `${heading} (${items.length})`);
  for (const box of items.slice(0, MOST_LISTED)) add(panel, "button", {}, `${box.title} ${box.name}`).onclick = () => reveal(box);
}

function select(box) {
  selected = box;
  redraw();
  panel.replaceChildren();
  add(panel, "h2", {}, box ? box.title : step.name);
  if (!box) {
    add(panel, "p", {}, "Click a group to fold or unfold it, and a node for its details. Drag to pan, scroll to zoom.");
    if (!step.changed) return;
    for (const mark of ["added", "changed"]) list(mark, boxes.filter((each) => each.mark === mark && each.outer));
    if (step.removed.length) add(panel, "h3", {}, "removed");
    for (const text of step.removed) add(panel, "p", {}, text);
    return;
  }
  for (const text of [box.name, box.line && `line ${box.line}`, box.count && `${box.count} nodes`]) if (text) add(panel, "p", {}, text);
  for (const number of box.details) add(panel, "p", { class: "detail" }, data.texts[number]);
  const own = edgesOf(box);
  for (const [heading, end, control] of [["inputs", 0, 0], ["control inputs", 0, 1], ["users", 1, 0], ["control users", 1, 1]]) {
    list(heading, own.filter((edge) => boxes[edge[1 - end]] === box && edge[2] === control).map((edge) => boxes[edge[end]]));
  }
}

function matches() {
  const wanted = search.value.toLowerCase().replace(/^(tf|tf_executor|func)\./, "");
  return boxes.filter((box) => box.outer && `${box.title} ${box.name}`.toLowerCase().includes(wanted));
}

search.oninput = () => {
  if (!search.value) return select(selected);
  panel.replaceChildren();
  add(panel, "h2", {}, matches().length ? "Search" : "Nothing matches");
  list("matches", matches());
};
// The handlers return nothing: a result of false would cancel the key or the click.
search.onkeydown = (event) => {
  if (event.key === "Enter" && matches().length) reveal(matches()[0]);
};

let dragged = 0;
canvas.onpointerdown = () => (dragged = 0);
canvas.onpointermove = (event) => {
  if (!event.buttons) return;
  dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  view.x += event.movementX;
  view.y += event.movementY;
  move();
};
canvas.onclick = (event) => {
  if (event.target === canvas && dragged <= 4) select(null);
};
canvas.onwheel = (event) => {
  event.preventDefault();
  const factor = Math.exp(-event.deltaY / 500);
  const { left, top } = canvas.getBoundingClientRect();
  view.x += (event.clientX - left - view.x) * (1 - factor);
  view.y += (event.clientY - top - view.y) * (1 - factor);
  view.scale *= factor;
  move();
};

data.steps.forEach((each, index) => add(steps, "option", { value: index }, `${index}. ${each.name}${index && !each.changed ? " (no change)" : ""}`));
const go = (index) => data.steps[index] && load(index);
steps.onchange = () => go(Number(steps.value));
document.getElementById("previous").onclick = () => go(Number(steps.value) - 1);
document.getElementById("next").onclick = () => go(Number(steps.value) + 1);
document.getElementById("fit").onclick = () => fit(boxes[0]);
for (const id of ["previous", "steps", "next"]) document.getElementById(id).hidden = data.steps.length < 2;

// `graph.html#step=2&find=relu` opens at that step and node.
const asked = new URLSearchParams(location.hash.slice(1));
load(data.steps[asked.get("step")] ? Number(asked.get("step")) : 0);
search.value = asked.get("find") ?? "";
if (search.value) search.onkeydown({ key: "Enter" });
