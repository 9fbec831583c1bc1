// Fills the panel, which on a narrow screen is a sheet that can be put away.

const panel = byId("panel");
const handle = byId("handle");

function showPanel() {
  const hadFocus = panel.contains(document.activeElement);
  const box = selectedBox();
  panel.scrollTop = 0;
  fill(panel, box ? drawDetails(box) : state.selected === null ? drawOverview() : drawAbsence(state.selected));
  handle.textContent = state.selected !== null ? "Details" : panel.querySelector("h2").textContent;
  if (hadFocus) panel.focus();
}

function raiseSheet(isUp) {
  handle.setAttribute("aria-expanded", isUp);
}

function listenToPanel() {
  handle.addEventListener("click", () => raiseSheet(handle.getAttribute("aria-expanded") !== "true"));
}
