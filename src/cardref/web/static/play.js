// The screen of play.

import { ask, button, byId, fill, isPhone, isShown, isStopped, post, redraw, roomOf, setText, setUsable } from "./common.js";
import { amendmentElement, pickCard, playerElement } from "./corrections.js";
import { control, state } from "./game.js";
import { review } from "./review.js";
import { drawBanner, drawScoreboard, lastFoul } from "./scoreboard.js";
import { swapNames } from "./seats.js";
import { drawTutorial } from "./teaching.js";

const DOUBLE_TAP_MS = 500;

const lastDisputable = () => state.calls.find((call) => call.is_disputable);

function drawTools() {
  const [{ camera, question }, foul] = [state, lastFoul(state)];
  const label = (id, words) => setText(byId(id).firstChild, words);
  label("pause", state.paused ? tr("page.play.resume") : tr("page.play.pause"));
  label("overrule", foul?.overruled ? tr("page.play.overruled") : tr("page.play.overrule"));
  label("undo", state.undo ?? tr("page.play.undo"));
  byId("pause").classList.toggle("main", state.paused);
  setUsable(byId("pause"), camera.is_watching);
  setUsable(byId("watch"), Boolean(lastDisputable()));
  setUsable(byId("overrule"), Boolean(foul) && !foul.overruled);
  setUsable(byId("undo"), Boolean(state.undo));
  setUsable(byId("standing"), Boolean(state.turn));
  setUsable(byId("new-game"), Boolean(state.table) || state.is_awaiting);
  byId("yes").hidden = byId("no").hidden = !question;
  byId("resume").hidden = !state.can_resume || Boolean(question);
  byId("leave-demo").hidden = !camera.is_demo;
  byId("to-setup").hidden = !camera.trouble;
  byId("show-code").hidden = camera.awaited !== "phone-browser" || isPhone;
  byId("to-names").hidden = !state.who_plays || Boolean(question);
  byId("start").hidden = !state.is_held;
  byId("standing").hidden = !state.game?.takes_turns;
  setUsable(byId("correct"), Boolean(state.table));
}

function callElement(call) {
  const look = call.overruled ? "overruled" : call.is_foul ? "foul" : "";
  const words = element("span", "", call.words, call.upheld ? element("small", "", tr("page.play.upheld")) : "");
  const line = element("li", look, element("time", "", call.at), words);
  const action = (name, onclick, more) =>
    button(name, onclick, { key: `${name} ${call.action}`, label: `${name}: ${call.words}`, ...more });
  const overrule = action(
    call.overruled ? tr("page.play.overruled") : tr("page.play.overrule"),
    () => control({ call: call.action, ruling: "overrule" }),
    { key: `ruling ${call.action}`, className: "overrule" },
  );
  setUsable(overrule, !call.overruled);
  const watch = action(call.is_disputable ? tr("page.play.replay") : tr("page.play.review"), () => review(call.action));
  const isReviewable = call.is_disputable || call.overruled;
  line.append(element("div", "buttons", isReviewable ? watch : "", call.is_a_ruling ? overrule : ""));
  return line;
}

function captionElement({ at, words, tone }) {
  return element("li", tone, element("time", "", at), element("span", "", words));
}

function savedWords() {
  if (state.camera.is_demo) return tr("page.play.demo_unsaved");
  if (state.game.cannot_save) return tr("page.play.unsaved");
  return state.game.is_saved ? tr("page.play.saved") : tr("page.play.will_be_saved");
}

function drawGame() {
  const { game, table, names, left, backs, turn, seats } = state;
  redraw(byId("table"), [table, names, left, backs, turn], () =>
    drawTable(byId("table"), table, { names, left, backs, turn, onPick: pickCard }),
  );
  const { has_rounds, takes_turns, is_over } = game;
  const rules = { has_rounds, takes_turns, is_over };
  const players = seats.map((seat) => ({ seat, name: names[seat], left: left[seat], ...rules }));
  fill(byId("players"), players, playerElement);
  fill(byId("amendments"), state.amendments, amendmentElement);
  byId("amended").hidden = !state.amendments.length;
  setText(byId("title"), game.title);
  setText(byId("saved"), savedWords());
  byId("saved").classList.toggle("failing", game.cannot_save);
  fill(byId("left-out"), game.unused_rules, (words) => element("p", "refusal", words));
  setText(byId("match"), game.match);
  setText(byId("rules"), game.rules.length ? tr("page.play.house_rules", { rules: game.rules.join(" ") }) : tr("page.play.standard_rules"));
  byId("new-match").hidden = !game.has_a_score;
  byId("swap-in-play").hidden = game.is_over || state.camera.is_demo;
}

/** With no state, the referee does not answer, and the last one stays in view. */
export function drawPlay(current) {
  if (!current) {
    drawBanner([tr("page.play.stopped"), "", ""]);
    return;
  }
  drawTutorial(state);
  drawScoreboard(state);
  drawTools();
  byId("about").hidden = !state.table;
  byId("mend").hidden = !state.table || byId("correct").ariaExpanded !== "true";
  setText(byId("twice"), state.named_twice ? tr("page.play.twice", { card: cardWords(state.named_twice) }) : "");
  byId("how-to-deal").hidden = Boolean(state.table || state.tutorial);
  byId("no-calls").hidden = state.calls.length > 0;
  byId("report-so-far").hidden = !state.game?.is_saved || Boolean(state.win);
  byId("win").hidden = !state.win;
  Object.assign(byId("win-room"), { hidden: !state.win?.saved_as, href: roomOf(state.win?.saved_as) });
  setText(byId("win-headline"), state.win?.headline ?? "");
  setText(byId("win-summary"), state.win?.sentences.join(" ") ?? "");
  const lasting = ({ is_fresh, ...rest }) => rest;
  fill(byId("calls"), state.calls.map(lasting), callElement);
  fill(byId("captions"), state.captions.map(lasting), captionElement);
  if (state.table) drawGame();
}

/** One key must not quietly change a game that has left the table. */
async function undo() {
  const isSure = !state.undo_is_earlier || (await ask(tr("page.play.really_undo"), [["yes", state.undo]]));
  if (isSure) control({ undo: true });
}

function showCorrections(isOpen) {
  byId("correct").ariaExpanded = isOpen;
  byId("mend").hidden = !isOpen;
  byId(isOpen ? "mend" : "board").scrollIntoView({ block: isOpen ? "start" : "end" });
  byId(isOpen ? "mend-title" : "correct").focus({ preventScroll: true });
}

/** Each button's key, and what it does. */
const ACTIONS = {
  pause: [" ", () => control({ pause: !state.paused })],
  watch: ["w", () => review(lastDisputable().action)],
  overrule: ["o", () => control({ call: "last foul", ruling: "overrule" })],
  undo: ["u", undo],
  standing: ["t", () => control({ say: "standing" })],
  yes: ["y", () => control({ answer: true })],
  no: ["n", () => control({ answer: false })],
  "next-step": ["n", () => post("tutorial", { step: "next" })],
  "say-again": [null, () => post("tutorial", { step: "again" })],
  "stop-tutorial": [null, () => post("tutorial", { stop: true })],
  "stop-coaching": [null, () => post("tutorial", { stop: true })],
  resume: ["r", () => control({ resume: true })],
  correct: ["c", () => showCorrections(byId("mend").hidden)],
  mended: [null, () => showCorrections(false)],
  start: [null, () => post("attention", { screen: "play" })],
  "new-game": [null, () => control({ new: "game" })],
  "new-match": [null, () => control({ new: "match" })],
  draw: [null, () => control({ result: "draw" })],
  "swap-in-play": [null, swapNames],
  "leave-demo": [null, () => post("setup", { camera: "own" })],
  "win-picture": [null, () => saveResult(state.win.picture)],
};

for (const [id, [, act]] of Object.entries(ACTIONS)) {
  let tappedAt = -Infinity;
  byId(id).onclick = (event) => {
    const isSecondTap = event.detail > 1 && event.timeStamp - tappedAt < DOUBLE_TAP_MS;
    tappedAt = event.timeStamp;
    if (state && !isSecondTap && byId(id).ariaDisabled !== "true") act();
  };
}

// A button that was clicked keeps the focus, but Space presses only one that Tab has reached.
let isByKeyboard = true;
addEventListener("pointerdown", () => (isByKeyboard = false));
addEventListener("keyup", (event) => {
  if (event.key === " " && !isByKeyboard && isListening()) event.preventDefault(); // or Firefox clicks it
});

const isListening = () => isShown("play") && !isStopped() && !document.querySelector("dialog[open]");

addEventListener("keydown", (event) => {
  if (event.key === "Tab") isByKeyboard = true;
  const ids = Object.keys(ACTIONS).filter((each) => ACTIONS[each][0] === event.key.toLowerCase());
  const id = ids.find((each) => !byId(each).closest("[hidden]")) ?? ids[0];
  const isTaken = event.key === " " && isByKeyboard && event.target.matches("button, summary");
  if (!id || isTaken || !isListening() || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat && !byId(id).hidden) byId(id).click();
});
