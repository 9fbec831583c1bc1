// The steps, their counts and the legend.

const KIND_NAMES = {
  boundary: "Input, output",
  layer: "Convolution, matmul",
  activation: "Activation",
  normalization: "Normalization",
  reduction: "Reduction",
  arithmetic: "Arithmetic",
  layout: "Data movement",
  quantizing: "Quantization",
  control: "Control flow",
  state: "State",
  constant: "Constant",
  other: "Other",
};
const LINK_NAMES = { control: "Control edge", back: "Next iteration", call: "Calls" };

function setUpHeader() {
  byId("title").textContent = byId("title").title = document.title;
  byId("stepper").hidden = DATA.steps.length === 1;
  const options = DATA.steps.map((step, index) => {
    const counts = countsOf(index).map(([mark, count]) => SIGNS[mark] + count);
    return html("option", {}, step.isPass ? `${index}. ${step.name}  ${counts.join(" ")}` : step.name);
  });
  fill(byId("steps"), options).addEventListener("change", (event) => turnTo(event.target.selectedIndex));
  const clicks = {
    previous: () => turnTo(state.step - 1),
    next: () => turnTo(state.step + 1),
    before: () => turnTo(state.step, "before"),
    after: () => turnTo(state.step, "after"),
    "zoom-in": () => zoomBy(1.25),
    "zoom-out": () => zoomBy(0.8),
    fit: fitAll,
    help: () => byId("keys").showModal(),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
}

function showHeader() {
  const { isPass } = DATA.steps[state.step];
  byId("steps").selectedIndex = state.step;
  byId("previous").disabled = state.step === 0;
  byId("next").disabled = state.step === DATA.steps.length - 1;
  for (const side of ["before", "after"]) {
    byId(side).setAttribute("aria-pressed", isPass && state.side === side);
    byId(side).disabled = !isPass;
  }
  const chips = countsOf(state.step).map(([mark, count]) =>
    html("button", { class: mark, onclick: () => listMarked(mark) }, `${SIGNS[mark]}${figure(count)} ${mark}`),
  );
  fill(byId("counts"), [
    html("span", {}, counted(shownPicture().root.ops, "op"), isPass && !chips.length && ", no node changed"),
    chips,
  ]);
  showLegend();
}

// It has only what the picture has.
function showLegend() {
  const picture = shownPicture();
  picture.kinds ??= new Set(
    picture.nodes.filter((node) => !node.isInlined && !node.isSymbol).map((node) => node.form.kind),
  );
  picture.links ??= new Set(picture.edges.map((edge) => edge.link));
  const item = (name, text) => html("li", {}, html("span", { class: name }), text);
  fill(byId("legend"), [
    Object.entries(KIND_NAMES).map(([kind, text]) => picture.kinds.has(kind) && item(`swatch ${kind}`, text)),
    Object.entries(LINK_NAMES).map(
      ([link, text]) => picture.links.has(link) && item(`line ${LINK_CLASSES[link]}`, text),
    ),
  ]);
}
