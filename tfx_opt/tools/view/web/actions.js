// All that changes what is shown. The mouse, the keyboard and the address all come here.

// `inSight` also unfolds the groups around the selection, and moves the view to it.
function update(changes, { inSight = false, isRefolded = false } = {}) {
  const oldSelection = scene.views.get(drawnFor(selectedBox()));
  const isTurned = (changes.step ?? state.step) !== state.step || (changes.side ?? state.side) !== state.side;
  const isWatched = oldSelection && overlaps(oldSelection, windowArea());
  const anchors = [isWatched && oldSelection, ...cardsInSight()].filter(Boolean);
  const wasEmpty = state.selected === null;
  Object.assign(state, changes);

  const box = drawnFor(selectedBox());
  const mustUnfold = box && (inSight || (isTurned && oldSelection)) && !scene.views.has(box);
  if (mustUnfold) openAround(box);
  if (isTurned || mustUnfold || isRefolded) rebuildAround([...anchors, ...anchors.map((view) => view.parent ?? view)]);
  if (wasEmpty !== (state.selected === null)) raiseSheet(wasEmpty);
  if (isTurned) showHeader();
  showPanel();
  if (box && inSight) bringIntoSight(scene.views.get(box));
  else if (isTurned && !cardsInSight().length) centreOn(startOf(rootView()));
  show({ changed: true });
  writeAddress();
  if (isTurned) prepareNeighbours();
}

// While the user looks at this step, read the pictures on either side of it.
function prepareNeighbours() {
  for (const step of [state.step + 1, state.step - 1]) if (DATA.steps[step]) setTimeout(() => pictureAt(step), 300);
}

// A constant is drawn in the card of its first user.
const drawnFor = (box) => (box?.isInlined ? box.parent : box);

// For what is in sight already. Only the sheet, as it comes up, may hide it.
function select(id) {
  const height = canvas.clientHeight;
  update({ selected: id });
  const view = scene.views.get(drawnFor(selectedBox()));
  if (view && canvas.clientHeight < height && !overlaps(view, windowArea())) goTo(id);
}

function goTo(id, place = {}) {
  const isFunction = (box) => box?.isSymbol && box.members.length > 0;
  const unfolds = isFunction(shownPicture().boxes.get(id));
  if (unfolds) chosenOpen.set(id, true);
  update({ ...place, selected: id }, { inSight: true, isRefolded: unfolds });
}

// In the last step that has an op of this name.
function goToName(name) {
  for (let step = DATA.steps.length - 1; step >= 0; step--) {
    const box = pictureAt(step).nodes.findLast((node) => node.name === name && node.isOp && !node.isInlined);
    if (box) return goTo(box.id, { step, side: "after" });
  }
  searchFor(name);
}

function turnTo(step, side = "after") {
  if (DATA.steps[step] && (side === "after" || DATA.steps[step].isPass)) update({ step, side });
}

function refold(box, change) {
  const view = viewOf(box, scene.views);
  change();
  rebuildAround([view]);
  update({ selected: box.id }, { inSight: true });
}

function toggle(box) {
  refold(box, () => chosenOpen.set(box.id, !isOpen(box)));
}

function unfoldAll(box) {
  refold(box, () => (box.size <= MOST_CARDS_AT_ONCE ? openAllIn(box) : chosenOpen.set(box.id, true)));
}

// Shows the side of the pass that has the nodes with this mark, and their list.
function listMarked(mark) {
  update({ selected: null, side: { added: "after", removed: "before" }[mark] ?? state.side });
  raiseSheet(true);
  panel.querySelector(`section.${mark} button`).focus({ preventScroll: true });
  panel.querySelector(`section.${mark}`).scrollIntoView();
}
