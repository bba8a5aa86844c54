// The screen of the set-up.

import { ask, button, byId, fill, get, inTurn, post, repeatOn, setText, svg, tell } from "./common.js";
import { state } from "./game.js";
import { drawRules } from "./rules.js";
import { drawNames, drawSeats } from "./seats.js";

const AIM_MS = 300;
const SETUP_MS = 1500;

async function change(request) {
  const setup = await post("setup", request);
  if (setup) draw(setup);
  return setup;
}

/** Another camera begins another game, so it asks first if one is being played. */
async function switchCamera(request) {
  const isPlaying = state?.game?.is_saved && !state.game.is_over && !state.camera.is_demo;
  const question = tr("page.setup.really_switch");
  return (!isPlaying || (await ask(question, [["yes", tr("page.setup.confirm")]]))) && change(request);
}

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

function draw(setup) {
  fill(byId("cameras"), setup.cameras, cameraElement);
  setText(byId("camera"), setup.camera ? tr("page.setup.in_use", { camera: setup.camera }) : "");
  drawNames(setup.names);
  drawRules(setup, change);
  for (const input of byId("voice").querySelectorAll("input:not(:focus)")) {
    input[input.type === "checkbox" ? "checked" : "value"] = setup.voice[input.name];
  }
}

export async function showSetup() {
  const setup = await inTurn(() => get("setup"));
  if (setup) draw(setup);
}

async function showAim() {
  const aim = await get("aim", { method: "POST" });
  if (!aim) return;
  setText(byId("aim"), aim.words);
  byId("aim").classList.toggle("good", aim.is_good);
  byId("marks").replaceChildren(...aim.marks.map((corners) => svg("polygon", { points: corners.join(" ") })));
  drawSeats(aim.seats);
}

function soundWords({ has_speaker, is_muted }) {
  if (has_speaker) return tr('page.setup.should_hear');
  return tr(is_muted ? "page.setup.muted" : "page.setup.no_speaker");
}

byId("voice").onchange = ({ target }) =>
  change({ [target.name]: target.type === "checkbox" ? target.checked : Number(target.value) });
byId("sound-check").onclick = async () => {
  const setup = await change({ check: "sound" });
  if (setup) byId("sound").textContent = soundWords(setup.voice);
};
byId("demo").onclick = async () => {
  if (await switchCamera({ camera: "demo" })) location.hash = "#play";
};
byId("stream").onsubmit = async (event) => {
  event.preventDefault();
  if (await switchCamera({ stream: byId("address").value })) byId("stream").reset(); // it may hold a password
};
byId("shortcut").onclick = async () => {
  const made = await post("computer", { make: "shortcut" });
  if (made) tell(tr("page.setup.shortcut_made", { file: made.shortcut }));
};
byId("phone").onclick = async () => {
  const opened = await post("computer", { admit: "phones" });
  if (!opened) return;
  byId("phone-code").querySelector("img").src = opened.code;
  byId("phone-code").querySelector(".address").textContent = opened.address;
  byId("phone-code").hidden = false;
};
repeatOn("setup", AIM_MS, showAim);
repeatOn("setup", SETUP_MS, showSetup);
