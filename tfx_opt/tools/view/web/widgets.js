// The pieces of the panel. Whatever they leave out, a button shows.

const FIRST_ENTRIES = 20;
const MORE_ENTRIES = 300;
const FIRST_CHARACTERS = 160;

const faint = (text) => html("span", { class: "faint" }, text);
const linkButton = (text, onclick) => html("button", { class: "link", onclick }, text);
const pair = (name, value) => html("div", { class: "pair" }, html("span", {}, name), html("span", {}, value));

function section(title, items, draw, name = "") {
  if (!items.length) return null;
  return html("section", { class: name }, html("h3", {}, `${title} (${figure(items.length)})`), longList(items, draw));
}

function longList(items, draw) {
  const list = html("ul", { class: "list" });
  const more = linkButton("", () => {
    const first = list.children.length;
    extend(MORE_ENTRIES);
    list.children[first].querySelector("button")?.focus();
  });
  function extend(count) {
    const start = list.children.length;
    list.append(...items.slice(start, start + count).map((item) => html("li", {}, draw(item))));
    const left = items.length - list.children.length;
    more.textContent = left > MORE_ENTRIES ? `Show ${MORE_ENTRIES} more of ${figure(left)}` : `Show ${left} more`;
    if (!left) more.remove();
  }
  const whole = html("div", {}, list, more);
  extend(FIRST_ENTRIES);
  return whole;
}

function longText(text) {
  if (text.length <= 1.5 * FIRST_CHARACTERS) return html("code", {}, text);
  const code = html("code", {}, `${text.slice(0, FIRST_CHARACTERS)}… `);
  const more = linkButton(`Show all ${figure(text.length)} characters`, () => {
    code.textContent = text;
    more.remove();
  });
  return [code, more];
}

// A long name goes to the next line after a slash.
const breakable = (name) => name.split(/(?<=\/)/).map((piece) => [piece, html("wbr", {})]);

const swatch = (box) => html("span", { class: classes("swatch", box.form?.kind) });

// What tells a box from others with its title. One with no name has a number, which the search takes too.
function identityOf(box) {
  if (!box.form) return contentsOf(box);
  if (box.isSymbol) return box.form.op;
  if (box.form.role === "argument") return box.name ? "" : `of ${ownerOf(box).title}`;
  return box.name || [`#${box.id}`, box.line && `line ${box.line}`].filter(Boolean).join(" · ");
}

// A button that goes to a box.
function entry(box, note = "", onclick = () => goTo(box.id)) {
  const text = html(
    "span",
    {},
    html("b", {}, box.title),
    " ",
    faint(breakable(identityOf(box))),
    note && [" ", html("i", {}, note)],
  );
  return html("button", { class: "entry", onclick }, swatch(box), text);
}

function bytesText(count) {
  const [unit, scale] =
    [
      ["GB", 1e9],
      ["MB", 1e6],
      ["kB", 1e3],
    ].find(([, least]) => count >= least) ?? [];
  return unit ? `${(count / scale).toFixed(1)} ${unit}` : counted(count, "byte");
}
