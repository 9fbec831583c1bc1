// The search box and its list of results.

const search = { box: byId("search"), list: byId("results"), found: [], current: 0 };

// The boxes that match, the best first and else in the order of the text.
function find(text, picture = shownPicture()) {
  const query = text.trim().replace(/^@/, "");
  if (!query) return [];
  const lower = query.toLowerCase();
  const ranks = [];
  for (const box of picture.boxes.values()) {
    const rank = box.parent ? rankOf(box, query, lower) : -1;
    if (rank >= 0) (ranks[rank] ??= []).push(box);
  }
  return ranks.flat();
}

function rankOf(box, query, lower) {
  if (query === `#${box.id}` || lower === `line ${box.line || "none"}`) return 0;
  const name = box.form ? box.name : box.grouping === "scope" ? box.title : "";
  const op = box.form?.op ?? "";
  const type = op.slice(op.indexOf(".") + 1);
  const [lowerName, lowerOp, lowerType] = (box.searched ??= [name, op, type].map((each) => each.toLowerCase()));
  if (!lowerName.includes(lower) && !lowerOp.includes(lower)) return -1;
  return [
    name === query && Boolean(box.form),
    type === query || op === query,
    lowerType === lower || lowerOp === lower,
    lowerName === lower,
    lowerName.endsWith(`/${lower}`),
    lowerType.includes(lower),
    true,
  ].indexOf(true);
}

function showResults() {
  search.found = find(search.box.value);
  search.current = 0;
  search.list.hidden = !search.box.value.trim();
  const note = (box) => (box.form && !box.name ? box.outputs[0]?.type.label : "");
  fill(search.list, [
    html(
      "p",
      { class: "faint" },
      search.found.length ? counted(search.found.length, "result") : "Nothing in this step has that name or type.",
    ),
    longList(search.found, (box) => entry(box, note(box), () => choose(box))),
  ]);
  search.list.scrollTop = 0;
  moveInResults(0);
}

function moveInResults(by) {
  const entries = () => search.list.querySelectorAll(".entry");
  entries()[search.current]?.classList.remove("current");
  search.current = clamp(search.current + by, 0, search.found.length - 1);
  if (search.current >= entries().length) search.list.querySelector(".link")?.click();
  entries()[search.current]?.classList.add("current");
  if (by) entries()[search.current]?.scrollIntoView({ block: "nearest" });
  if (by) search.box.focus({ preventScroll: true });
}

function choose(box) {
  canvas.focus();
  search.list.hidden = true;
  goTo(box.id);
}

function searchFor(text) {
  search.box.value = text;
  search.box.focus();
  showResults();
}

function listenToSearch() {
  const finder = byId("finder");
  search.box.addEventListener("input", showResults);
  finder.addEventListener("focusin", () => search.list.hidden && showResults());
  for (const name of ["focusin", "pointerdown"]) {
    addEventListener(name, (event) => (search.list.hidden ||= !finder.contains(event.target)));
  }
  finder.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") moveInResults(event.key === "ArrowDown" ? 1 : -1);
    else if (event.key === "Enter" && event.target === search.box && search.found.length)
      choose(search.found[search.current]);
    else if (event.key === "Escape") canvas.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}
