// The panel while nothing is selected: what the pass did, what the conversion did, and what the module holds.

const layerErrors = new Map(DATA.layers?.map(([name, , error]) => [name, error]));

function drawOverview() {
  const picture = shownPicture();
  const step = DATA.steps[state.step];
  const isReport = Boolean(DATA.tables) && !step.isPass;
  return [
    html("h2", {}, step.isPass ? step.name : isReport ? "The conversion" : "Overview"),
    step.isPass &&
      !countsOf(state.step).length &&
      html("p", { class: "faint" }, "This pass added, changed and removed no node."),
    MARKS.map(drawMarked),
    isReport && drawReport(),
    drawBoundary(entryOf(picture.root)),
    section("Functions", functionsIn(picture.root), (box) => entry(box, counted(box.ops, "op")), "functions"),
    !isReport && section("Op types", opCounts(picture), ([op, count]) => figures([opLink(op), figure(count)]), "ops"),
    drawAttributes(picture.root),
  ];
}

function drawMarked(mark) {
  const side = mark === "removed" ? "before" : "after";
  const draw = (id) => entry(markedBox(id, mark), "", () => goTo(id, { side: mark === "changed" ? state.side : side }));
  return section(mark, idsMarked(state.step, mark), draw, mark);
}

function drawBoundary(main) {
  const own = (role) => shownPicture().nodes.filter((node) => node.form.role === role && ownerOf(node) === main);
  const results = own("terminator").flatMap((node) => node.inputs.filter((edge) => edge.link === "data"));
  return [
    section(
      "Inputs",
      own("argument").filter((box) => !box.references.length),
      (box) => entry(box, box.outputs[0]?.type.label),
      "inputs",
    ),
    section(
      "Outputs",
      results,
      (edge) => html("div", { class: "port" }, portLine(edge.port, edge.type), entry(edge.source)),
      "outputs",
    ),
  ];
}

// The nearest op or function around a node.
function ownerOf(node) {
  return (node.isInlined ? node.parent : node).ancestors.find((box) => box.isOp || box.isSymbol);
}

function opCounts(picture) {
  const counts = new Map();
  for (const node of picture.nodes) if (node.isOp) counts.set(node.form.op, (counts.get(node.form.op) ?? 0) + 1);
  return [...counts].sort(([, one], [, other]) => other - one);
}

const opLink = (op) => linkButton(op, () => searchFor(op));

function figures(cells, name = "") {
  return html(
    "div",
    { class: classes("figures", name) },
    cells.map((cell) => html("span", {}, cell)),
  );
}

function drawReport() {
  const table = (title, heads, rows, draw, name) =>
    rows.length > 0 &&
    html(
      "section",
      { class: name },
      html("h3", {}, title),
      figures(heads, "faint"),
      longList(rows, (row) => figures(draw(row))),
    );
  const layerLink = (name) => linkButton(name, () => goToName(name));
  return [
    DATA.tables.map(({ title, heads, rows }) => table(title, heads, rows, (row) => row, "totals")),
    table(
      "Each layer's error",
      ["Quantized alone", "Error"],
      DATA.layers,
      ([name, op, error]) => [[layerLink(name), " ", faint(op)], error],
      "layers",
    ),
    table(
      "Op types",
      ["", "Before", "After"],
      opsBeforeAndAfter(),
      ([op, ...counts]) => [opLink(op), ...counts.map((count) => (count ? figure(count) : "–"))],
      "ops",
    ),
  ];
}

function opsBeforeAndAfter() {
  const [before, after] = [0, DATA.steps.length - 1].map((step) => new Map(opCounts(pictureAt(step))));
  return [...new Set([...after.keys(), ...before.keys()])].map((op) => [op, before.get(op), after.get(op)]);
}
