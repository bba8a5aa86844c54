// The screen of the set-up.

import { button, byId, drawAim, fill, get, inTurn, isAnswerDue, isPhone, post, repeatOn, setText, tell } from "./common.js";
import { mayLeaveTheGame, state } from "./game.js";
import { drawPlayers } from "./players.js";
import { drawRules } from "./rules.js";
import { drawSeats } from "./seats.js";

const AIM_MS = 300;
const SETUP_MS = 800;
/** An address may hold a password, so it stays in its box only until it has a picture. */
let addressInTrial = null;

async function change(request, say) {
  const setup = await post("setup", request, say);
  draw(setup);
  return setup;
}

const switchCamera = async (request, say) => (await mayLeaveTheGame()) && change(request, say);

function cameraElement({ index, name, is_in_use }) {
  const choice = button(name, () => is_in_use || switchCamera({ camera: index }), { key: index });
  const picture = Object.assign(element("img", is_in_use ? "live" : ""), { alt: "", hidden: true });
  if (!is_in_use) {
    picture.onload = () => (picture.hidden = false);
    picture.src = `cameras/${index}.jpg`;
  }
  choice.prepend(picture);
  choice.ariaPressed = is_in_use;
  return choice;
}

/** An answer that a later change will outdate would undo that change for a moment. */
function draw(setup) {
  if (!setup || isAnswerDue()) return;
  fill(byId("cameras"), setup.cameras, cameraElement);
  setText(byId("camera"), setup.camera ? tr("page.setup.in_use", { camera: setup.camera }) : "");
  const { trouble, is_gone, awaited, kind } = state?.camera ?? {};
  byId("use-browser").hidden = isPhone || !(trouble || is_gone || awaited || kind === "phone-browser");
  byId("shortcut").hidden = setup.is_an_app || isPhone;
  if (setup.has_stream && byId("address").value === addressInTrial) byId("stream").reset();
  drawSeats(setup);
  drawPlayers(setup);
  if (byId("language") !== document.activeElement) byId("language").value = setup.language;
  drawRules(setup, change);
  for (const input of byId("voice").querySelectorAll("input[name]:not(:active)")) {
    input[input.type === "checkbox" ? "checked" : "value"] = setup.voice[input.name];
  }
}

export const showSetup = async () => draw(await inTurn(() => get("setup")));

function soundWords({ has_speaker, is_muted }) {
  if (has_speaker) return tr("page.setup.should_hear");
  return tr(is_muted ? "page.setup.muted" : "page.setup.no_speaker");
}

byId("voice").onchange = ({ target }) =>
  target.name && change({ [target.name]: target.type === "checkbox" ? target.checked : Number(target.value) });
byId("language").onchange = ({ target }) => change({ language: target.value });
byId("sound-check").onclick = async () => {
  const setup = await change({ check: "sound" });
  if (setup) byId("sound").textContent = soundWords(setup.voice);
};
byId("demo").onclick = async () => {
  if (await switchCamera({ camera: "demo" })) location.hash = "#play";
};
byId("stream").onsubmit = async (event) => {
  event.preventDefault();
  const [stream, say] = [byId("address").value, (words) => setText(byId("stream-refusal"), words)];
  addressInTrial = null;
  if (await switchCamera({ stream }, say)) addressInTrial = stream;
};
byId("shortcut").onclick = async () => {
  const made = await post("computer", { make: "shortcut" });
  if (made) tell(tr("page.setup.shortcut_made", { file: made.shortcut }));
};
repeatOn("setup", AIM_MS, async () => drawAim(await get("aim", { method: "POST" }), byId("aiming"), byId("aim")));
repeatOn("setup", SETUP_MS, showSetup);
