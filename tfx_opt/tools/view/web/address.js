// Keeps the step and the selection in the address, as `#step=2&side=before&node=17`, so that Back and reloading work.

const FIRST_STEP = DATA.tables ? DATA.steps.length - 1 : 0;

function addressOf({ step, side, selected }) {
  const fields = new URLSearchParams();
  if (step !== FIRST_STEP) fields.set("step", step);
  if (side === "before") fields.set("side", "before");
  if (selected !== null) fields.set("node", selected);
  return `#${fields}`;
}

function writeAddress() {
  if (addressOf(state) !== (location.hash || "#")) history.pushState(null, "", addressOf(state));
}

// `find=relu` stands for the best result of that search.
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name) => (/^\d+$/.test(fields.get(name)) ? Number(fields.get(name)) : null);
  const step = Math.min(number("step") ?? FIRST_STEP, DATA.steps.length - 1);
  const side = fields.get("side") === "before" && DATA.steps[step].isPass ? "before" : "after";
  const selected = number("node") ?? find(fields.get("find") ?? "", pictureAt(step))[0]?.id ?? null;
  return { step, side, selected: selected === pictureAt(step).root.id ? null : selected };
}

function followAddress() {
  const wanted = readAddress();
  // In its usual form, so that `update` adds nothing to the history.
  history.replaceState(null, "", addressOf(wanted));
  update(wanted, { inSight: true });
}
