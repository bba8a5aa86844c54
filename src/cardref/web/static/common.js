// What every screen uses. `tr`, `element` and the diagram's functions are globals, from table.js.

const MESSAGE_MS = 6000;
let messageTimer;
let lastRequest = Promise.resolve();

export const byId = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const roomOf = (game) => `room?${new URLSearchParams({ game })}`;

export function tell(words) {
  byId("message").textContent = words;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (byId("message").textContent = ""), MESSAGE_MS);
}

/** The reply's JSON, or null if there is none. */
export async function get(path, options) {
  try {
    const reply = await fetch(path, options);
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

/** Runs one request after all the earlier ones, so that none overtakes another. */
export function inTurn(request) {
  return (lastRequest = lastRequest.then(request));
}

export function send(path, request, options) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(request), ...options });
}

/** Asks for a change. Like `get`, and it tells the players of a refusal. */
export function post(path, request, say = tell) {
  return inTurn(async () => {
    try {
      const reply = await send(path, request);
      const isJson = reply.headers.get("Content-Type") === "application/json";
      const answer = isJson ? await reply.json() : {};
      say(reply.ok ? "" : (answer.error ?? tr("page.too_late")));
      return reply.ok ? answer : null;
    } catch {
      say(tr("page.no_answer"));
      return null;
    }
  });
}

/** `key` tells it from its neighbours, so that it keeps the focus when it is drawn again. */
export function button(words, onclick, { key = words, className = "", label } = {}) {
  const made = Object.assign(element("button", className, words), { onclick });
  made.dataset.key = key;
  if (label) made.setAttribute("aria-label", label);
  return made;
}

export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function setUsable(control, isUsable) {
  control.setAttribute("aria-disabled", !isUsable);
}

export function setText(into, words) {
  if (into.textContent !== words) into.textContent = words; // or a screen reader would repeat it
}

/** Calls `draw` only if `data` has changed, and gives the focus back to the same control. */
export function redraw(into, data, draw) {
  const json = JSON.stringify(data);
  if (into.drawnFrom === json) return;
  into.drawnFrom = json;
  const keyOf = (control) => control.dataset.key ?? control.dataset.place;
  const focused = into.contains(document.activeElement) && keyOf(document.activeElement);
  draw();
  const controls = focused ? [...into.querySelectorAll("a, button, input, select")] : [];
  controls.find((control) => keyOf(control) === focused)?.focus({ preventScroll: true });
}

export function fill(into, items, elementOf) {
  redraw(into, items, () => into.replaceChildren(...items.map(elementOf)));
}

/** Resolves to the value of the chosen `[value, words]`, or to "" if the players cancel. */
export function ask(question, answers) {
  const dialog = byId("asking");
  byId("asked").textContent = question;
  const buttons = [...answers, ["", tr("page.cancel")]].map(([value, words]) =>
    Object.assign(element("button", "", words), { value, autofocus: !value }),
  );
  dialog.querySelector("form").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** Opens a dialog whose form stays open, with the reason, until `save` takes what is in it. */
export function openForm(dialog, save) {
  const [form, refusal] = [dialog.querySelector("form"), dialog.querySelector(".refusal")];
  refusal.textContent = "";
  form.onsubmit = async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    if (await save(form.elements, (words) => (refusal.textContent = words))) dialog.close();
    form.ariaBusy = null;
  };
  dialog.showModal();
}

export function setOptions(select, answers, value = answers[0]?.[0]) {
  select.replaceChildren(...answers.map(([each, words]) => new Option(words, each)));
  select.value = value;
}

export const isShown = (screen) => !byId(`${screen}-screen`).hidden && !document.hidden;
export const isStopped = () => byId("screens").disabled;

/** Runs `work` again and again while a screen is in view, with `ms` of rest between. */
export async function repeatOn(screen, ms, work) {
  for (;;) {
    if (isShown(screen) && !isStopped()) await work();
    await sleep(ms);
  }
}
