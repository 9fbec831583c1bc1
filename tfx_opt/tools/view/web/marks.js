// What a pass did. The header, the panel and the picture all ask here, and so they agree.

const MARKS = ["added", "changed", "removed"];
const SIGNS = { added: "+", changed: "~", removed: "−" };

// The ids of the nodes that have this mark in a step.
function idsMarked(step, mark) {
  return mark === "changed" ? DATA.steps[step].changed.map(([id]) => id) : DATA.steps[step][mark];
}

// The marks that a step has, each with its number of nodes.
function countsOf(step) {
  return MARKS.map((mark) => [mark, idsMarked(step, mark).length]).filter(([, count]) => count);
}

// A node of this step, though it may be only in the picture on one side of it.
function markedBox(id, mark) {
  return pictureAt(mark === "removed" ? state.step - 1 : state.step).boxes.get(id);
}

// For the picture that is shown: the mark of each node, and the counts of those inside each box.
function findMarks() {
  const picture = shownPicture();
  const own = new Map();
  const inside = new Map();
  for (const mark of MARKS) {
    for (const id of idsMarked(state.step, mark)) {
      own.set(id, mark);
      // A node that is only on the other side counts for the groups that are on both.
      const box = picture.boxes.get(id) ?? markedBox(id, mark);
      for (let group = box.isInlined ? box.parent.parent : box.parent; group; group = group.parent) {
        cached(inside, group.id, () => ({ added: 0, changed: 0, removed: 0 }))[mark]++;
      }
    }
  }
  return { own, inside };
}

function detailsOfChange(id) {
  const [, ...texts] = DATA.steps[state.step].changed.find(([changed]) => changed === id);
  return texts.map((text) => DATA.texts[text]);
}
