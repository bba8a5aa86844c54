// This browser as the camera: starting it, aiming it, and bringing it back when it has stopped.

import { byId, drawAim, get, isPhone, post, repeatOn, setText, sleep, tell } from "./common.js";
import { mayLeaveTheGame, onState } from "./game.js";
import { Sender } from "./sender.js";

const WANTED = { facingMode: "environment", width: 1280, height: 720, frameRate: 30 };
const OWN_NAME = isPhone ? "phone-browser" : "browser";
const [CHECK_MS, AIM_MS, UNANSWERED_MS, STALLED_MS] = [500, 400, 1500, 4000];
const ABANDONED_MS = 10 * 60_000;
const FORBIDDEN = 403;
const CAUSES = { NotAllowedError: "refused", NotFoundError: "missing", NotReadableError: "busy" };
const video = byId("own-camera");
let sender = null;
let isStarting = false;
let wakeLock = null;

/** Whether it starts by itself, if the referee waits for a camera of its kind. It outlasts a reload. */
const isWilling = () => (sessionStorage.films ? sessionStorage.films === "yes" : !isPhone);
const closeStream = () => video.srcObject?.getTracks().forEach((track) => track.stop());

async function openStream() {
  closeStream();
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
  video.play().catch(() => {}); // a refusal shows as a stall, and is tried again
}

/** Safari may want a tap for this, and every browser lets go of it when the page is hidden. */
async function stayAwake() {
  if (!sender || wakeLock?.released === false) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function draw() {
  const isUnanswered = sender?.unansweredMs > UNANSWERED_MS;
  const mayFallAsleep = sender && isPhone && wakeLock?.released !== false;
  byId("own-aim").hidden = Boolean(isUnanswered);
  byId("camera-tab").hidden = !sender;
  byId("camera-off").hidden = Boolean(sender);
  byId("viewfinder").hidden = byId("camera-on").hidden = !sender;
  const state = isUnanswered ? "page.camera.unanswered" : mayFallAsleep ? "page.camera.may_sleep" : "page.camera.on";
  if (sender) setText(byId("camera-status"), tr(state));
}

export function stop(why = "") {
  sender?.stop();
  closeStream();
  wakeLock?.release();
  sender = video.srcObject = null;
  setText(byId("camera-status"), why);
  if (why && byId("camera-screen").hidden) tell(why);
  draw();
}

function giveUp(error) {
  sessionStorage.films = "no";
  stop(error ? tr(`page.camera.cause.${CAUSES[error.name] ?? "other"}`) : "");
}

function onDismissal(status) {
  delete sessionStorage.films;
  stop(tr(status === FORBIDDEN ? "page.camera.scan_again" : "page.camera.replaced"));
}

/** The referee gives up its last camera only once this one has opened. */
async function start() {
  if (sender || isStarting) return;
  isStarting = true;
  try {
    await openStream();
    const taken = await post("camera", {});
    if (!taken) return stop(tr("page.no_answer"));
    sessionStorage.films = "yes";
    sender = new Sender(video, taken.ticket, { whileHidden: !isPhone, onDismissal });
    await stayAwake();
    draw();
  } catch (error) {
    giveUp(error);
  } finally {
    isStarting = false;
  }
}

async function startByHand() {
  if (await mayLeaveTheGame(OWN_NAME)) start();
}

/** A lock, a call or another app takes the camera away. */
async function keepFilming() {
  for (; ; await sleep(CHECK_MS)) {
    if (sender?.unansweredMs > ABANDONED_MS) stop(tr("page.camera.abandoned"));
    if (!sender || document.hidden) continue;
    const hasEnded = !video.srcObject.active;
    if (hasEnded || performance.now() - sender.filmedMs > STALLED_MS) {
      await openStream().catch((error) => error.name === "NotAllowedError" && giveUp(error));
      if (!sender) closeStream();
      else Object.assign(sender, { filmedMs: performance.now() }).follow();
    }
    await stayAwake();
    draw();
  }
}

onState((state) => {
  if (!state) return;
  byId("viewfinder").classList.toggle("secret", state.camera.hides_hands);
  byId("to-camera").hidden = state.camera.awaited !== OWN_NAME || Boolean(sender);
  byId("why-blurred").hidden = !state.camera.hides_hands;
  if (state.camera.awaited === OWN_NAME && isWilling()) start();
});
byId("start-camera").onclick = byId("to-camera").onclick = byId("use-browser").onclick = startByHand;
byId("stop-camera").onclick = () => giveUp();
addEventListener("click", ({ target }) => {
  stayAwake();
  const link = target.closest("a[href]:not([href^='#'], [download])");
  if (link && sender) link.target = "_blank"; // leaving the page would stop the camera
});
repeatOn("camera", AIM_MS, async () => sender && drawAim(await get("aim"), byId("viewfinder"), byId("own-aim")));
keepFilming();
draw();

export const isFilming = () => Boolean(sender) || isStarting;
