// Which groups are unfolded: as many as stay quick to take in, and then what the user chooses.

const MOST_CARDS_AT_FIRST = 320;
const MOST_CARDS_AT_ONCE = 1000;

// By id, so that a choice holds for every step.
const chosenOpen = new Map();

function isOpen(box) {
  const picture = shownPicture();
  picture.openAtFirst ??= openAtFirst(picture.root);
  return box.members.length > 0 && (!box.parent || (chosenOpen.get(box.id) ?? picture.openAtFirst.has(box)));
}

function openAtFirst(root) {
  const open = new Set([root]);
  let cards = root.members.length;
  const unfold = (group) => {
    open.add(group);
    cards += group.members.length;
  };
  // The few ops in the region of a reduction would only be in the way.
  const isWorthOpening = (box) =>
    box.members.length && box.grouping !== "globals" && (!box.isOp || box.form.kind === "control");

  // The main function comes first. The first part of anything stands for its beginning.
  const main = mainOf(root);
  for (const group of [main, ...main.ancestors]) if (!open.has(group)) unfold(group);
  for (let level = [main]; level.length;) {
    level = level.flatMap((group) => group.members.filter(isWorthOpening));
    const isFirstPart = (group) => group.grouping === "part" && group.seat === 0;
    if (main.size > MOST_CARDS_AT_FIRST)
      level = level.filter((group) => group.grouping !== "part" || isFirstPart(group));
    if (cards + level.reduce((sum, group) => sum + group.members.length, 0) > MOST_CARDS_AT_FIRST) {
      level = level.filter((group, index) => group.size * 2 > main.size || (index === 0 && isFirstPart(group)));
    }
    level.forEach(unfold);
  }
  if (root.size <= MOST_CARDS_AT_FIRST / 2) {
    for (const box of root.walk()) if (isWorthOpening(box)) open.add(box);
  }
  return open;
}

function functionsIn(root) {
  return (root.functions ??= [...root.walk()].filter((box) => box.parent && box.isSymbol && box.members.length));
}

// The largest function that nothing calls, or the module if it has none.
function entryOf(root) {
  return (
    best(
      functionsIn(root).filter((box) => !box.referrers.length),
      (box) => -box.size,
    ) ?? root
  );
}

// Where the model is. The entry of a SavedModel only calls that.
function mainOf(root) {
  const entry = entryOf(root);
  const largest = best(functionsIn(root), (box) => -box.size);
  return largest?.size > 3 * entry.size ? largest : entry;
}

function openAround(box) {
  const drawn = box.isInlined ? box.parent : box;
  for (const group of drawn.ancestors) chosenOpen.set(group.id, true);
}

function openAllIn(box) {
  for (const group of box.walk()) if (group.members.length) chosenOpen.set(group.id, true);
}
