// Turns the tables that data.py wrote into pictures. A picture is one state of the module: boxes and edges.

const DATA = JSON.parse(byId("data").textContent);
const OUTSIDE = -1;

// What the user is looking at. `selected` is an id, which stays while steps come and go.
const state = { step: 0, side: "after", selected: null };

// A node or a group. An op with regions is both: it has a form and members.
class Box {
  parent = null;
  members = [];
  inputs = [];
  uses = [];
  references = [];
  referrers = [];
  // A constant has no card, and is a row in those of its users. The first of them is its parent.
  isInlined = false;
  // How many ops, and how many cards, are inside it at any depth.
  ops = 0;
  size = 0;

  constructor(id, title, form = null, name = "", line = 0) {
    this.id = id;
    this.title = title;
    this.form = form;
    this.name = name;
    this.line = line;
  }

  get isOp() {
    return this.form?.role === "op";
  }

  get isSymbol() {
    return this.form?.role === "symbol";
  }

  // From the nearest outwards.
  get ancestors() {
    const found = [];
    for (let box = this.parent; box; box = box.parent) found.push(box);
    return found;
  }

  get outputs() {
    const all = (this.form?.outputs ?? []).map(([port, type], index) => ({ port, index, type: DATA.types[type] }));
    return all.filter((output) => !output.type.isToken);
  }

  *walk() {
    yield this;
    for (const member of this.members) yield* member.walk();
  }
}

// `link` is "data", "control", "back" or "call". Only data has a `port` at the user, and a `result` of the source.
class Edge {
  constructor(link, source, user, port = "", result = 0) {
    this.link = link;
    this.source = source;
    this.user = user;
    this.port = port;
    this.result = result;
  }

  get type() {
    return this.link === "data" ? DATA.types[this.source.form.outputs[this.result][1]] : null;
  }

  // The name of the source's result, if it has several.
  get side() {
    const outputs = this.link === "data" ? this.source.form.outputs : [];
    return outputs.length > 1 && !DATA.types[outputs[1][1]].isToken ? outputs[this.result][0] : "";
  }
}

class Picture {
  boxes = new Map();
  edges = [];

  constructor([nodeNumbers, groupNumbers, calls]) {
    const rows = nodeNumbers.map((number) => DATA.nodes[number]);
    this.nodes = rows.map((row) => this.addNode(row));
    this.root = this.nodes[0];
    this.addGroups(groupNumbers.map((number) => DATA.groups[number]));
    rows.forEach((row) => this.connect(row));
    for (const [caller, callee] of calls)
      this.edges.push(new Edge("call", this.boxes.get(caller), this.boxes.get(callee)));
    for (const node of this.nodes.slice(1)) {
      if (!node.parent) Object.assign(node, { isInlined: true, parent: node.uses[0].user });
    }
    for (const node of this.nodes) {
      for (let box = node.isInlined ? node.parent.parent : node.parent; box; box = box.parent) {
        box.ops += node.isOp;
        box.size += !node.isInlined;
      }
    }
  }

  addNode([id, formNumber, nameNumber, line]) {
    const form = DATA.forms[formNumber];
    const name = DATA.texts[nameNumber];
    let title = form.op.slice(form.op.indexOf(".") + 1);
    if (form.role === "argument") title = name || `argument ${form.outputs[0][0]}`;
    if (form.role === "symbol" && name) title = `@${name}`;
    this.boxes.set(id, new Box(id, title, form, name, line));
    return this.boxes.get(id);
  }

  addGroups(rows) {
    for (const [id, grouping, title] of rows) {
      cached(this.boxes, id, () => new Box(id, DATA.texts[title])).grouping = grouping;
    }
    for (const [id, , , members, layout] of rows) {
      const group = this.boxes.get(id);
      group.layout = DATA.layouts[layout];
      group.members = members.map((member, seat) => Object.assign(this.boxes.get(member), { parent: group, seat }));
      if (group.grouping === "part" && group.parent.grouping === "part")
        group.title = `${group.parent.title}.${group.seat + 1}`;
    }
  }

  connect([id, , , , inputs, references]) {
    const user = this.boxes.get(id);
    for (const [link, port, source, result] of inputs) {
      const edge = new Edge(DATA.texts[link], this.boxes.get(source), user, DATA.texts[port], result);
      user.inputs.push(edge);
      edge.source.uses.push(edge);
      this.edges.push(edge);
    }
    for (const [attribute, symbol] of references) {
      user.references.push({ attribute: DATA.texts[attribute], box: this.boxes.get(symbol) });
      this.boxes.get(symbol).referrers.push({ attribute: DATA.texts[attribute], box: user });
    }
  }
}

const pictures = new Map();

function pictureAt(step) {
  const number = DATA.steps[step].picture;
  return cached(pictures, number, () => new Picture(DATA.pictures[number]));
}

const shownPicture = () => pictureAt(state.side === "before" ? state.step - 1 : state.step);
const selectedBox = () => shownPicture().boxes.get(state.selected);
