// What the card of a node, or of a folded group, says; and so how large it is.

const BAND = 24;
const LINE = 17;
const INSET = 9;
const TOGGLE = 22;
const ROOM = { line: 190, port: 110, value: 150 };
const MOST_ROWS = 4;
const FONTS = { title: "600 12px", plain: "11px", label: "10.5px" };

const ruler = document.createElement("canvas").getContext("2d");
const fontFamily = getComputedStyle(document.body).fontFamily;
const widths = new Map();

function widthOf(text, font = "plain") {
  return cached(widths, font + text, () => {
    ruler.font = `${FONTS[font]} ${fontFamily}`;
    return Math.ceil(ruler.measureText(text).width);
  });
}

// The middle goes. The panel has all of it.
function shortened(text, font = "plain", room = ROOM.line) {
  const sample = text.slice(0, 80);
  const width = widthOf(sample, font);
  if (width <= room && sample === text) return text;
  const half = Math.floor((sample.length * Math.min(1, room / width)) / 2) - 1;
  return `${text.slice(0, half)}…${text.slice(-half)}`;
}

// Without the scopes that are drawn around it, and without the names of other nodes that were fused into it.
function localName(box) {
  const scopes = box.ancestors.filter((group) => group.grouping === "scope").reverse();
  const prefix = scopes.map((scope) => `${scope.title}/`).join("");
  return (box.name.startsWith(prefix) ? box.name.slice(prefix.length) : box.name).split(";")[0];
}

const contentsOf = (group) => (group.ops ? counted(group.ops, "op") : counted(group.size, "item"));

function subtitleOf(box) {
  const name = box.isOp || box.form?.role === "global" ? localName(box) : "";
  if (!box.members.length) return name === box.title ? "" : name;
  const only = box.ops === 1 && [...box.walk()].find((inner) => inner !== box && inner.isOp);
  return [name, only ? only.title : contentsOf(box)].filter(Boolean).join(" · ");
}

function rowOf(edge) {
  const { source } = edge;
  const label = source.form.tensor?.label ?? "";
  const both = `${edge.type.label}, ${label}`;
  const constant = label.startsWith("all") && widthOf(both) <= ROOM.value ? both : label || edge.type.label;
  const value = source.form.role === "argument" ? source.title : constant;
  return { source, port: shortened(edge.port, "plain", ROOM.port), value: shortened(value, "plain", ROOM.value) };
}

// What the op's type alone does not say: the functions that it runs, a fused activation, a constant's value.
function notesOn(box) {
  const callees = box.isOp ? box.references.slice(0, MOST_ROWS) : [];
  const value = box.form?.tensor?.label ? [["value", box.form.tensor.label]] : [];
  return [...callees.map((each) => [each.attribute, each.box.title]), ...(box.form?.notes ?? []), ...value];
}

function cardOf(box) {
  return (box.card ??= makeCard(box));
}

function makeCard(box) {
  const title = shortened(box.title, "title");
  const subtitle = shortened(subtitleOf(box));
  const inlined = box.inputs.filter((edge) => edge.source.isInlined);
  const shown = inlined.length > MOST_ROWS ? MOST_ROWS - 1 : inlined.length;
  const rows = inlined.slice(0, shown).map(rowOf);
  if (shown < inlined.length) rows.push({ port: `and ${figure(inlined.length - shown)} more`, value: "" });
  for (const [port, value] of notesOn(box))
    rows.push({ port: shortened(port, "plain", ROOM.port), value: shortened(value, "plain", ROOM.value) });

  const isGroup = box.members.length > 0;
  const lineWidths = [widthOf(subtitle), ...rows.map((row) => widthOf(row.port) + 12 + widthOf(row.value))];
  const width = 2 * INSET + Math.max(isGroup ? 90 : 44, widthOf(title, "title") + isGroup * TOGGLE, ...lineWidths);
  const lines = rows.length + Boolean(subtitle);
  const shares = isGroup && !box.isOp ? sharesOfKinds(box) : [];
  return {
    title,
    subtitle,
    rows,
    shares,
    width,
    height: BAND + (lines ? lines * LINE + 5 : 0) + (shares.length ? 7 : 0),
  };
}

// Each kind of op in a group, with its share of them.
function sharesOfKinds(group) {
  const counts = new Map();
  let total = 0;
  for (const box of group.walk()) {
    if (!box.isOp) continue;
    counts.set(box.form.kind, (counts.get(box.form.kind) ?? 0) + 1);
    total++;
  }
  return [...counts].map(([kind, count]) => [kind, count / total]);
}
