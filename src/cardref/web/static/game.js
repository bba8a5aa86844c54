// The referee's state, and the players' requests to change it.

import { get, post, sleep } from "./common.js";

const RETRY_MS = 2000;
const HIDDEN_MS = 100;
const QUICKEST_MS = 80;
const LONGEST_PRESS_MS = 800;
const listeners = [];
let heldUntil = 0;
let replies = 0;

/** The last that was drawn. It outlasts the referee. */
export let state = null;

/** `listener` is given each state, or null once the referee has stopped. */
export const onState = (listener) => listeners.push(listener);

async function show(next) {
  const mine = ++replies;
  while (Date.now() < heldUntil) await sleep(20); // a button that is replaced mid-tap loses the tap
  if (mine !== replies) return;
  state = next ?? state;
  listeners.forEach((listener) => listener(next));
}

export async function control(request) {
  const reply = await post("control", request);
  if (reply && !reply.query) await show(reply);
  return reply;
}

export async function follow() {
  for (let latest = null; ; ) {
    while (document.hidden) await sleep(HIDDEN_MS); // a browser has only six connections for all tabs
    latest = await get(latest ? `state?after=${latest.changes}` : "state");
    await show(latest);
    await sleep(latest ? QUICKEST_MS : RETRY_MS);
  }
}

addEventListener("pointerdown", () => (heldUntil = Date.now() + LONGEST_PRESS_MS));
for (const end of ["click", "pointercancel"]) addEventListener(end, () => (heldUntil = 0));
