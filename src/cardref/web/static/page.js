// Switches between the screens, and follows the referee for all of them.

import { isFilming, stop as stopFilming } from "./camera.js";
import { PATIENCE_MS, ask, button, byId, fill, isPhone, isShown, isStopped, post, repeatOn, setText, sleep, tell } from "./common.js";
import { showDecks } from "./decks.js";
import { follow, onState } from "./game.js";
import { showHistory } from "./history.js";
import "./phones.js";
import { drawPlay } from "./play.js";
import { showSetup } from "./setup.js";
import "./sound.js";
import { isBusyWithVideo, isCopying } from "./video.js";

const SCREENS = { play() {}, camera() {}, setup: showSetup, history: showHistory, decks: showDecks };
const PICTURE_MS = 100;
const readWarnings = new Set();
let lastCaption;
let isReloading = false;

function showScreen() {
  const wanted = location.hash.slice(1);
  const current = Object.hasOwn(SCREENS, wanted) ? wanted : "play";
  for (const link of document.querySelectorAll("nav a")) {
    const screen = link.hash.slice(1);
    byId(`${screen}-screen`).hidden = screen !== current;
    link.ariaCurrent = screen === current ? "page" : null;
    if (screen === current) document.title = `${link.textContent} · cardref`;
  }
  scrollTo(0, 0);
  byId(`${current}-title`)?.focus();
  if (isStopped()) return;
  if (wanted === "play" || wanted === "setup") post("attention", { screen: wanted }, () => {});
  SCREENS[current]();
}

/** In play, the referee says how long to rest between pictures. Aiming needs them quickly. */
async function showPicture() {
  try {
    const reply = await fetch(isShown("play") || isPhone ? "picture.jpg?small" : "picture.jpg", { signal: AbortSignal.timeout(PATIENCE_MS) });
    const blob = await reply.blob();
    const address = blob.type === "image/jpeg" ? URL.createObjectURL(blob) : null;
    for (const picture of document.querySelectorAll("img.live")) {
      URL.revokeObjectURL(picture.src);
      if (address) picture.src = address;
      picture.hidden = !address;
    }
    if (isShown("play")) await sleep(1000 * reply.headers.get("Rest-Seconds") - PICTURE_MS);
  } catch {
    // `follow` says that the referee does not answer.
  }
}

/** A screen reader gets every call, and so does whoever is on another screen. */
function passOn(captions) {
  const news = captions.filter((caption) => caption.number > (lastCaption ?? Infinity)).reverse();
  lastCaption = captions[0]?.number ?? 0;
  if (!news.length) return;
  byId("spoken").replaceChildren(...news.map((caption) => element("p", "", caption.words)));
  const calls = news.filter((caption) => caption.tone !== "plain");
  if (calls.length && !isShown("play")) tell(calls.map((caption) => caption.words).join(" "));
}

function warningElement(words) {
  const dismiss = () => {
    readWarnings.add(words);
    line.remove();
  };
  const line = element("p", "spread", element("span", "", words), button(tr("page.dismiss"), dismiss));
  return line;
}

/** The table has one language. A page waits with it, if loading again would stop a camera or a copy. */
function takeUp(language) {
  if (language === LANGUAGE || isReloading || isFilming() || isCopying()) return;
  isReloading = true;
  history.replaceState(null, "", `?follows${location.hash}`);
  location.reload();
}

function draw(state) {
  byId("stopped").hidden = Boolean(state);
  byId("screens").disabled = byId("quit").disabled = !state;
  drawPlay(state);
  if (!state) return;
  takeUp(state.language);
  fill(byId("warnings"), state.warnings.filter((words) => !readWarnings.has(words)), warningElement);
  if (!location.hash) location.replace(state.needs_setup ? "#setup" : "#play");
  passOn(state.captions);
  for (const words of document.querySelectorAll(".view > p")) {
    setText(words, state.camera.trouble ? tr("page.no_picture") : tr("page.waiting"));
  }
}

byId("quit").onclick = async () => {
  const question = tr((await isBusyWithVideo()) ? "page.quit_in_video" : "page.really_quit");
  if (await ask(question, [["quit", tr("page.quit")]])) {
    stopFilming();
    post("computer", { quit: true });
  }
};
history.replaceState(null, "", location.pathname + location.hash);
document.body.classList.toggle("phone", isPhone);
addEventListener("hashchange", showScreen);
onState(draw);
showScreen();
follow();
for (const screen of ["play", "setup"]) repeatOn(screen, PICTURE_MS, showPicture);
repeatOn("decks", PICTURE_MS, () => byId("lesson").hidden || showPicture());
