// Gives each box that is shown a place. Graphviz chose rows and columns for each group with its members folded and
// all of one size. Here they move apart until the real cards, and the frames of unfolded groups, fit.

const FRAME = { top: 44, side: 16, bottom: 18 };
const LANE_WIDTH = 2;
const SPACE = { betweenCards: 22, besideLane: 12 };
const GAP = { least: 40, most: 110 };

// A view is a box with a place: `x` and `y` are its top left corner. An open one also has `rows`, each with a top and
// a bottom, and `xs`, the middle of each slot of its layout. Those two count from its corner.
function arrange(root) {
  const views = new Map();
  const place = (view, x, y) => {
    Object.assign(view, { x, y });
    views.set(view.box, view);
    for (const member of view.members) place(member, x + member.x, y + member.y);
  };
  place(measured(root, null), 0, 0);
  return views;
}

function measured(box, parent) {
  const { width, height } = cardOf(box);
  const view = { box, parent, depth: parent ? parent.depth + 1 : 0, width, height, members: [], isOpen: isOpen(box) };
  if (!view.isOpen) return view;
  view.members = box.members.map((member) => measured(member, view));
  const [slots, routes] = box.layout;
  const widths = slots.map((_, slot) => view.members[slot]?.width ?? LANE_WIDTH);
  const xs = spreadColumns(slots, widths, view.members.length);
  const left = xs.reduce((least, x, slot) => Math.min(least, x - widths[slot] / 2), Infinity);
  const right = xs.reduce((most, x, slot) => Math.max(most, x + widths[slot] / 2), -Infinity);
  view.width = Math.max(right - left, headingWidth(box)) + 2 * FRAME.side;
  view.xs = xs.map((x) => Math.round(x + (view.width - left - right) / 2));
  view.rows = stackRows(view, slots, routes);
  view.height = view.rows.at(-1).bottom + FRAME.bottom;

  const fed = new Set(routes.filter(([tail]) => tail !== OUTSIDE).map(([, head]) => head));
  view.members.forEach((member, seat) => {
    const row = view.rows[slots[seat][0]];
    member.x = view.xs[seat] - member.width / 2;
    // Beside a tall frame, a card stays near what feeds it, or else near what it feeds.
    member.y = fed.has(seat) || !routes.length ? row.top : row.bottom - member.height;
  });
  return view;
}

function headingWidth(box) {
  return TOGGLE + widthOf(cardOf(box).title, "title") + INSET;
}

// Slots that Graphviz put above each other stay so, which keeps edges straight. Pushing columns to the right makes
// room for all, and so does pushing them to the left; halfway between is even.
function spreadColumns(slots, widths, memberCount) {
  const columns = new Map();
  slots.forEach(([, x], slot) => cached(columns, x, () => []).push(slot));
  const ordered = [...columns].sort(([one], [other]) => one - other);
  const xs = slots.map(() => 0);
  for (const direction of [1, -1]) {
    const lastInRow = [];
    for (const [wanted, column] of direction > 0 ? ordered : ordered.toReversed()) {
      let x = wanted * direction;
      for (const slot of column) {
        const last = lastInRow[slots[slot][0]];
        if (!last) continue;
        const space = slot < memberCount && last.slot < memberCount ? SPACE.betweenCards : SPACE.besideLane;
        x = Math.max(x, last.x + (widths[last.slot] + widths[slot]) / 2 + space);
      }
      for (const slot of column) {
        lastInRow[slots[slot][0]] = { slot, x };
        xs[slot] += (x * direction) / 2;
      }
    }
  }
  return xs;
}

// The gap under a row grows with how far edges go sideways in it.
function stackRows(view, slots, routes) {
  const rows = [];
  slots.forEach(([row], slot) => {
    rows[row] ??= { height: 0, sideways: 0 };
    rows[row].height = Math.max(rows[row].height, view.members[slot]?.height ?? 0);
  });
  for (const [tail, head, ...lanes] of routes) {
    const stops = [tail, ...lanes, head].filter((slot) => slot !== OUTSIDE);
    stops.slice(1).forEach((slot, index) => {
      const row = rows[Math.min(slots[slot][0], slots[stops[index]][0])];
      row.sideways = Math.max(row.sideways, Math.abs(view.xs[slot] - view.xs[stops[index]]));
    });
  }
  let y = view.parent ? FRAME.top : 0;
  for (const row of rows) {
    Object.assign(row, { top: y, bottom: y + row.height });
    y = row.bottom + Math.round(clamp(GAP.least + row.sideways / 14, GAP.least, GAP.most));
  }
  return rows;
}

// The view in which a box is seen: its own, or that of the folded group or the card that holds it.
function viewOf(box, views) {
  let shown = box;
  while (!views.has(shown)) shown = shown.parent;
  return views.get(shown);
}

// Where reading a group begins: the first card of its top row.
function startOf(view) {
  return view.isOpen ? startOf(best(view.members, (member) => member.box.parent.layout[0][member.box.seat][0])) : view;
}
