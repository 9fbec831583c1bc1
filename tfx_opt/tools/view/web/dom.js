// Makes elements. Text only ever becomes text nodes and attribute values, never markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

// Children may be in nested arrays. Those that are false, null or empty are left out.
function fill(element, children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const classes = (...names) => names.filter(Boolean).join(" ");
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

// The value under `key`, which `make` gives if there is none yet.
function cached(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

// The item whose score is lowest.
function best(items, score) {
  let found;
  let lowest = Infinity;
  for (const item of items) {
    const value = score(item);
    if (value < lowest) [found, lowest] = [item, value];
  }
  return found;
}
