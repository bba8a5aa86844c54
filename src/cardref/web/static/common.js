// What every screen uses. `tr`, `element` and the diagram's functions are globals, from table.js.

const MESSAGE_MS = 6000;
export const PATIENCE_MS = 6000;
const CHANGE_PATIENCE_MS = 30_000;
let messageTimer;
let changesDue = 0;
let lastRequest = Promise.resolve();

export const byId = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Only a phone comes over TLS. */
export const isPhone = location.protocol === "https:";

export const roomOf = (game) => `room?${new URLSearchParams({ game })}`;

export function tell(words) {
  byId("message").textContent = words;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (byId("message").textContent = ""), MESSAGE_MS);
}

/** The reply's JSON, or null if there is none. */
export async function get(path, options) {
  try {
    const reply = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

/** Runs one request after all the earlier ones, so that none overtakes another. */
export function inTurn(request) {
  return (lastRequest = lastRequest.then(request));
}

/** An array of samples goes as it is, and anything else as JSON. */
export function send(path, request, options) {
  const isRaw = ArrayBuffer.isView(request);
  const headers = { "Content-Type": isRaw ? "application/octet-stream" : "application/json" };
  return fetch(path, { method: "POST", headers, body: isRaw ? request : JSON.stringify(request), ...options });
}

/** Asks for a change. Like `get`, and it tells the players of a refusal. */
export function post(path, request, say = tell) {
  changesDue++;
  return inTurn(async () => {
    try {
      const reply = await send(path, request, { signal: AbortSignal.timeout(CHANGE_PATIENCE_MS) });
      const isJson = reply.headers.get("Content-Type") === "application/json";
      const answer = isJson ? await reply.json() : {};
      say(reply.ok ? "" : (answer.error ?? tr("page.too_late")));
      return reply.ok ? answer : null;
    } catch {
      say(tr("page.no_answer"));
      return null;
    } finally {
      changesDue--;
    }
  });
}

export const isAnswerDue = () => changesDue > 0;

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

/** Calls `draw` only if `data` has changed. The focus stays with its control, or else in its panel. */
export function redraw(into, data, draw) {
  const json = JSON.stringify(data);
  if (into.drawnFrom === json) return;
  into.drawnFrom = json;
  const keyOf = (control) => control.dataset.key ?? control.dataset.place;
  const focused = into.contains(document.activeElement) && document.activeElement;
  draw();
  if (!focused || focused.isConnected) return;
  const same = [...into.querySelectorAll("a, button, input, select")].find((control) => keyOf(control) === keyOf(focused));
  const heading = into.closest(".panel, dialog")?.querySelector("h2");
  (same ?? (heading && Object.assign(heading, { tabIndex: -1 })))?.focus({ preventScroll: true });
}

/** Gives `into` an element for each item. That of an item which has not changed is left untouched. */
export function fill(into, items, elementOf) {
  redraw(into, items, () => {
    const spare = [...into.children];
    const wanted = items.map((item) => {
      const drawnFor = JSON.stringify(item);
      const index = spare.findIndex((child) => child.drawnFor === drawnFor);
      return index < 0 ? Object.assign(elementOf(item), { drawnFor }) : spare.splice(index, 1)[0];
    });
    spare.forEach((child) => child.remove());
    wanted.forEach((child, index) => into.children[index] === child || into.insertBefore(child, into.children[index] ?? null));
  });
}

/** The advice on a camera's view, and its marks on the picture in `view`. */
export function drawAim(aim, view, advice) {
  if (!aim) return;
  setText(advice, aim.words);
  advice.classList.toggle("good", aim.is_good);
  fill(view.querySelector(".marks"), aim.marks, (corners) => svg("polygon", { points: corners.join(" ") }));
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
