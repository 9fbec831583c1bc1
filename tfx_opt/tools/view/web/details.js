// The panel for the selected box.

function drawDetails(box) {
  const waits = (edge) => edge.link === "control";
  const turns = (edge) => edge.link === "back";
  const isFunction = box.isSymbol && box.members.length > 0;
  return [
    drawTop([swatch(box), box.title]),
    box.name && html("p", { class: "name" }, html("code", {}, breakable(box.name))),
    html(
      "p",
      { class: "faint" },
      (box.form ? [box.form.op, `#${box.id}`, box.line && `line ${box.line}`] : [identityOf(box)])
        .filter(Boolean)
        .join(" · "),
    ),
    drawPlace(box),
    drawChange(box),
    drawLayerError(box),
    box.members.length > 0 && drawFoldButtons(box),
    drawTensor(box.form?.tensor),
    section("Functions and symbols", box.references, (each) => entry(each.box, each.attribute), "references"),
    section(
      isFunction ? "Called by" : "Named by",
      box.referrers,
      (each) => entry(each.box, `in ${functionOf(each.box).title}`),
      "referrers",
    ),
    section(
      "Inputs",
      box.inputs.filter((edge) => edge.link === "data"),
      drawInput,
      "inputs",
    ),
    section("From the last iteration", box.inputs.filter(turns), (edge) => entry(edge.source), "loop"),
    section("Outputs", outputsWithUses(box), drawOutput, "outputs"),
    section("To the next iteration", box.uses.filter(turns), (edge) => entry(edge.user), "loop"),
    section("Runs after", box.inputs.filter(waits), (edge) => entry(edge.source), "after"),
    section("Runs before", box.uses.filter(waits), (edge) => entry(edge.user), "before"),
    drawAttributes(box),
    section("Holds", box.members, (member) => entry(member), "members"),
  ];
}

const functionOf = (box) => [box, ...box.ancestors].find((each) => each.isSymbol);

function drawTop(title) {
  const close = html(
    "button",
    { title: "Select nothing (Esc)", "aria-label": "Select nothing", onclick: () => select(null) },
    "✕",
  );
  return html("div", { class: "top" }, html("h2", {}, title), close);
}

function drawPlace(box) {
  const groups = (box.isInlined ? box.parent : box).ancestors.reverse().slice(1);
  const links = groups.map((group, index) => [index > 0 && " › ", linkButton(group.title, () => goTo(group.id))]);
  return groups.length > 0 && html("p", { class: "place faint" }, "in ", links);
}

function drawChange(box) {
  const mark = scene.marks.own.get(box.id);
  if (!mark) return null;
  const details = mark === "changed" && longList(detailsOfChange(box.id), longText);
  return html(
    "div",
    { class: `notice ${mark}` },
    html("b", {}, `${capitalized(mark)} by ${DATA.steps[state.step].name}`),
    details,
    drawHeir(box.id),
  );
}

const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

function drawHeir(id) {
  const heir = DATA.steps[state.step].heirs[id];
  return heir !== undefined && entry(markedBox(heir, "added"), "has its name now", () => goTo(heir, { side: "after" }));
}

// For a selection that the picture does not have.
function drawAbsence(id) {
  const stepWith = (mark) => DATA.steps.findIndex((step) => step[mark].includes(id));
  const [born, gone] = [stepWith("added"), stepWith("removed")];
  const isGone = gone >= 0 && gone <= state.step;
  if (!isGone && born < 0) return [drawTop("Not in this step")];
  const [step, mark, side] = isGone ? [gone, "removed", "before"] : [born, "added", "after"];
  const box = pictureAt(isGone ? step - 1 : step).boxes.get(id);
  const where = linkButton(isGone ? "Show where it was" : "Show where it will be", () => goTo(id, { step, side }));
  return [
    drawTop([swatch(box), box.title]),
    html("p", { class: "faint" }, identityOf(box)),
    html(
      "div",
      { class: `notice ${mark}` },
      html("b", {}, `${capitalized(mark)} by ${DATA.steps[step].name}`),
      html("p", {}, where),
      drawHeir(id),
    ),
  ];
}

function drawLayerError(box) {
  const error = box.isOp && layerErrors.get(box.name);
  return error && html("div", { class: "notice" }, `Quantizing this layer alone gives an error of ${error}.`);
}

function drawFoldButtons(box) {
  const hasFolded =
    box.size <= MOST_CARDS_AT_ONCE &&
    [...box.walk()].some((each) => each !== box && each.members.length && !isOpen(each));
  return html(
    "div",
    { class: "buttons" },
    html("button", { onclick: () => toggle(box) }, isOpen(box) ? "Fold" : "Unfold"),
    hasFolded && html("button", { onclick: () => unfoldAll(box) }, "Unfold all inside"),
  );
}

function portLine(port, type) {
  return html("div", { class: "line" }, html("span", {}, port), html("code", { title: type.text }, type.label));
}

function drawInput(edge) {
  const note = edge.side || edge.source.form.tensor?.label;
  return html(
    "div",
    { class: "port" },
    portLine(edge.port, edge.type),
    entry(edge.source, note),
    drawQuantization(edge.type),
  );
}

function outputsWithUses(box) {
  const outputs = new Map(box.outputs.map((output) => [output.index, { ...output, uses: [] }]));
  for (const edge of box.uses) if (edge.link === "data") outputs.get(edge.result).uses.push(edge);
  return [...outputs.values()];
}

function drawOutput({ port, type, uses }) {
  return html(
    "div",
    { class: "port" },
    portLine(port, type),
    html("p", { class: "faint" }, longText(type.text)),
    drawQuantization(type),
    longList(uses, (edge) => entry(edge.user, /^\d/.test(edge.port) ? `as operand ${edge.port}` : `as ${edge.port}`)),
  );
}

function drawQuantization({ quantization }) {
  if (!quantization) return null;
  const { storage, axis, limits, scales, zeroPoints } = quantization;
  return html(
    "div",
    { class: "parameters quantizing" },
    pair("stored as", storage + (limits ? `, ${limits[0]} to ${limits[1]}` : "")),
    pair(axis === null ? "scale" : `scales, axis ${axis}`, longText(scales)),
    pair("zero point", longText(zeroPoints)),
  );
}

function drawAttributes(box) {
  return section(
    "Attributes",
    box.form?.attributes ?? [],
    ([name, text]) => pair(DATA.texts[name], longText(DATA.texts[text])),
    "attributes",
  );
}

function drawTensor(tensor) {
  if (!tensor) return null;
  const { label, bytes, spread } = tensor;
  return html(
    "section",
    { class: "tensor" },
    html("h3", {}, "Stored values"),
    label && pair("value", html("code", {}, label)),
    spread && drawSpread(spread),
    pair("size", bytesText(bytes)),
  );
}

function drawSpread({ least, greatest, mean, deviation, not_finite: notFinite, sampled, bins }) {
  const tallest = Math.max(...bins);
  const bars = bins.map((count) =>
    html("div", { title: figure(count), style: `height: ${count ? Math.max(2, (100 * count) / tallest) : 0}%` }),
  );
  return [
    html("div", { class: "histogram", role: "img", "aria-label": `A histogram of ${counted(sampled, "value")}` }, bars),
    html(
      "div",
      { class: "range" },
      html("code", {}, least),
      faint(`histogram of ${figure(sampled)}`),
      html("code", {}, greatest),
    ),
    pair("mean", mean),
    pair("deviation", deviation),
    notFinite > 0 && pair("NaN or infinite", figure(notFinite)),
  ];
}
