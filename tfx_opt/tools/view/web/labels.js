// Puts shapes on wires: once for each value, near where it starts, and never over another label.

const LABEL_HEIGHT = 12;
const GAPS_TRIED = 4;

function labelText(wire) {
  if (wire.link === "back") return "next iteration";
  if (wire.link !== "data") return "";
  const values = new Set(wire.edges.map((edge) => `${edge.source.id} ${edge.result}`));
  if (values.size > 1) return counted(values.size, "value");
  const [edge] = wire.edges;
  const saysSide = wire.result !== "" && edge.side && edge.side !== "output";
  return shortened((saysSide ? `${edge.side}: ` : "") + edge.type.label, "label");
}

function placeLabels(wires, area) {
  const labels = [];
  const done = new Set();
  const byBand = new Map();
  const bandOf = (y) => Math.round(y / LABEL_HEIGHT);
  for (const wire of wires) {
    const text = (wire.label ??= labelText(wire));
    const key = `${wire.tail.box.id} ${wire.result} ${text}`;
    if (!text || done.has(key)) continue;
    const width = widthOf(text, "label") + 6;
    const isFree = ({ x, y }) => {
      const near = [-1, 0, 1].flatMap((offset) => byBand.get(bandOf(y) + offset) ?? []);
      return near.every(
        (other) => Math.abs(other.y - y) >= LABEL_HEIGHT || Math.abs(other.x - x) >= (other.width + width) / 2,
      );
    };
    const spot = spotsOn(wire).find((each) => overlaps({ ...each, width: 0, height: 0 }, area) && isFree(each));
    if (!spot) continue;
    const label = { ...spot, width, text, link: wire.link };
    labels.push(label);
    done.add(key);
    cached(byBand, bandOf(spot.y), () => []).push(label);
  }
  return labels;
}

// Points of the wire in the first few gaps between rows, where no card is.
function spotsOn({ points, link }) {
  // Beside a tall frame, the first gap is far from the tail.
  const [start, second] = points;
  const spots =
    link === "data" && second.y - start.y > 6 * LABEL_HEIGHT ? [{ x: start.x, y: start.y + 2 * LABEL_HEIGHT }] : [];
  for (let index = 1; index < points.length && spots.length < 3 * GAPS_TRIED; index++) {
    const [from, to] = [points[index - 1], points[index]];
    if (!to.endsGap || from.way !== to.way || (link === "back" && to.way > 0)) continue;
    for (const share of [0.5, 0.15, 0.85]) {
      const sideways = share * share * (3 - 2 * share);
      const downwards = share * (1.5 - 1.5 * share + share * share);
      spots.push({ x: from.x + (to.x - from.x) * sideways, y: from.y + (to.y - from.y) * downwards });
    }
  }
  return spots;
}
