// A call in slow motion, with its reason, and the players' ruling on it.

import { byId, get, isStopped, send, tell } from "./common.js";
import { control, state } from "./game.js";

const SLOW = 0.5;
const FRAME_SECONDS = 1 / 15;
const [dialog, video] = [byId("review"), byId("replay")];
let hasPaused = false;

function setSpeed(speed) {
  video.defaultPlaybackRate = video.playbackRate = speed;
  for (const choice of byId("speeds").children) {
    choice.ariaPressed = Number(choice.dataset.speed) === speed;
  }
}

/** The game waits meanwhile, or watching would be a missed play. */
export async function review(action) {
  const call = await get(`calls/${action}`);
  if (!call) return tell(tr("page.review.gone"));
  if (dialog.open) return;
  hasPaused = !state.paused && state.camera.is_watching;
  byId("review-title").textContent = call.words;
  byId("reason").textContent = call.reason;
  byId("player").hidden = !call.has_replay;
  byId("waiting").textContent = state.camera.is_watching ? tr("page.review.paused") : "";
  byId("no-replay").textContent = !call.has_replay && call.is_disputable ? tr("page.review.no_replay") : "";
  byId("allowing").textContent = call.allowing ? tr("page.review.house_rule", { rule: call.allowing }) : tr("page.review.once");
  for (const choice of byId("rulings").children) {
    const { ruling } = choice.dataset;
    choice.hidden = !call.is_a_ruling || (ruling === "allow" && (!call.is_foul || call.overruled));
    choice.onclick = async () => {
      await control({ call: action, ruling });
      dialog.close();
    };
  }
  const paused = hasPaused && control({ pause: true });
  dialog.onclose = async () => {
    video.removeAttribute("src");
    video.load();
    if ((await paused) && !isStopped()) control({ pause: false });
  };
  dialog.showModal();
  if (!call.has_replay) return;
  video.autoplay = true;
  video.src = `calls/${action}/replay.mp4?at=${call.said_at}`;
  setSpeed(SLOW);
}

addEventListener("pagehide", () => {
  if (dialog.open && hasPaused) send("control", { pause: false }, { keepalive: true });
});
byId("hold").onclick = () => (video.paused ? video.play() : video.pause());
byId("frame").step = FRAME_SECONDS;
byId("frame").oninput = () => {
  video.pause();
  video.currentTime = byId("frame").value;
};
video.onloadedmetadata = () => (byId("frame").max = video.duration);
video.ontimeupdate = () => video.paused || (byId("frame").value = video.currentTime);
video.onplay = video.onpause = () => (byId("hold").textContent = video.paused ? tr("page.review.play") : tr("page.review.freeze"));
for (const choice of byId("speeds").children) {
  choice.onclick = () => setSpeed(Number(choice.dataset.speed));
}
