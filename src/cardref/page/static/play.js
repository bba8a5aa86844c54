// The screen of play.

import { button, byId, fill, isShown, isStopped, post, redraw, setText, setUsable } from "./common.js";
import { amendmentElement, pickCard, playerElement } from "./corrections.js";
import { control, state } from "./game.js";
import { review } from "./review.js";
import { swapNames } from "./seats.js";

const DOUBLE_TAP_MS = 500;
const READING_SECONDS = 3;

const lastFoul = () => state.calls.find((call) => call.is_last_foul);
const lastDisputable = () => state.calls.find((call) => call.is_disputable);

/** The headline, its tone, and a lesser line. Two calls in a row are both in sight. */
function banner() {
  const { camera, win, turn, names } = state;
  const [last, before] = state.captions.filter((caption) => caption.is_fresh);
  if (camera.trouble) return ["The camera cannot be used", "", camera.trouble];
  if (camera.is_gone) return ["The camera has stopped", "foul", "I will carry on when it is back."];
  if (camera.is_learning) return ["Learning a deck", "", last?.words ?? "No game is watched meanwhile."];
  if (camera.is_demo && camera.has_picture && !camera.is_watching) {
    return ["That was the demo", "", "Watch its fouls again below, or leave it and deal your own cards."];
  }
  if (state.paused) return ["Paused", "", last?.words ?? "Nothing is judged until you resume."];
  if (state.question && (!last || last.tone === "question")) {
    return [state.question, "question", last?.words.replace(state.question, "") ?? ""];
  }
  if (state.game?.is_over && (!last || last.tone === "win")) {
    return [win.headline, "win", "Deal again for another game."];
  }
  const wasBrief = before && before.tone !== "go" && last.said_at - before.said_at < READING_SECONDS;
  const earlier = wasBrief ? `Just before: ${before.words}` : "";
  if (last) return [last.words, last.tone, state.question ?? earlier];
  if (turn) return [`${names[turn]}'s turn`, "", state.notice];
  return [state.table ? "Watching" : "Watching for a deal", "", state.notice];
}

function drawBanner([words, tone, notice]) {
  setText(byId("headline"), words);
  setText(byId("notice"), notice);
  byId("headline").dataset.length = words.length > 80 ? "long" : words.length > 24 ? "medium" : "short";
  byId("banner").className = tone;
}

function drawTools() {
  const { camera, question } = state;
  const label = (id, words) => setText(byId(id).firstChild, words);
  label("pause", state.paused ? "Resume" : "Pause");
  label("overrule", lastFoul()?.overruled ? "Overruled" : "Overrule");
  label("undo", `Undo ${state.undo ?? ""}`.trim());
  byId("pause").classList.toggle("main", state.paused);
  setUsable(byId("pause"), camera.is_watching);
  setUsable(byId("watch"), Boolean(lastDisputable()));
  setUsable(byId("overrule"), Boolean(lastFoul()) && !lastFoul().overruled);
  setUsable(byId("undo"), Boolean(state.undo));
  setUsable(byId("standing"), Boolean(state.turn));
  setUsable(byId("new-game"), Boolean(state.table) || state.is_awaiting);
  byId("yes").hidden = byId("no").hidden = !question;
  byId("resume").hidden = !state.can_resume || Boolean(question);
  byId("leave-demo").hidden = !camera.is_demo;
  byId("to-setup").hidden = !camera.trouble;
}

function callElement(call) {
  const look = call.overruled ? "overruled" : call.is_foul ? "foul" : "";
  const words = element("span", "", call.words, call.upheld ? element("small", "", "Upheld") : "");
  const line = element("li", look, element("time", "", call.at), words);
  const action = (name, onclick, more) =>
    button(name, onclick, { key: `${name} ${call.action}`, label: `${name}: ${call.words}`, ...more });
  const overrule = action(
    call.overruled ? "Overruled" : "Overrule",
    () => control({ call: call.action, ruling: "overrule" }),
    { key: `ruling ${call.action}`, className: "overrule" },
  );
  setUsable(overrule, !call.overruled);
  const watch = action(call.is_disputable ? "Replay" : "Review", () => review(call.action));
  const isReviewable = call.is_disputable || call.overruled;
  line.append(element("div", "buttons", isReviewable ? watch : "", call.is_a_ruling ? overrule : ""));
  return line;
}

function captionElement({ at, words, tone }) {
  return element("li", tone, element("time", "", at), element("span", "", words));
}

function savedWords() {
  if (state.camera.is_demo) return "A demo, not saved";
  if (state.game.cannot_save) return "Not saved: the disk refuses it";
  return state.game.is_saved ? "✓ Saved" : "Saved from the first move";
}

function drawGame() {
  const { game, table, names, left, backs, turn, score, seats } = state;
  redraw(byId("table"), [table, names, left, backs, turn], () =>
    drawTable(byId("table"), table, { names, left, backs, turn, onPick: pickCard }),
  );
  const { has_rounds, takes_turns, is_over } = game;
  const rules = { has_rounds, takes_turns, is_over };
  const players = seats.map((seat) => ({ seat, name: names[seat], left: left[seat], ...rules }));
  fill(byId("players"), players, playerElement);
  fill(byId("amendments"), state.amendments, amendmentElement);
  byId("amended").hidden = !state.amendments.length;
  const twice = state.named_twice && `The ${cardWords(state.named_twice)} that you named is on the table twice.`;
  setText(byId("twice"), twice ? `${twice} If that was a slip, press Undo.` : "");
  setText(byId("title"), game.title);
  setText(byId("saved"), savedWords());
  byId("saved").classList.toggle("failing", game.cannot_save);
  setText(byId("score"), `${score.of}: ${score.values.map((pair) => pair.join(" ")).join(", ")}.`);
  setText(byId("match"), game.match);
  setText(byId("rules"), game.rules.length ? `House rules: ${game.rules.join(" ")}` : "The standard rules.");
  byId("new-match").hidden = !game.has_a_score;
  byId("swap-in-play").hidden = game.is_over || state.camera.is_demo;
}

/** With no state, the referee has stopped, and the last one stays in view. */
export function drawPlay(current) {
  if (!current) {
    drawBanner(["The referee has stopped", "", ""]);
    return;
  }
  drawBanner(banner());
  drawTools();
  for (const id of ["table", "mend", "about"]) byId(id).hidden = !state.table;
  byId("how-to-deal").hidden = Boolean(state.table);
  byId("no-calls").hidden = state.calls.length > 0;
  byId("report-so-far").hidden = !state.game?.is_saved || Boolean(state.win);
  byId("win").hidden = !state.win;
  setText(byId("win-headline"), state.win?.headline ?? "");
  setText(byId("win-summary"), state.win?.sentences.join(" ") ?? "");
  const lasting = ({ is_fresh, ...rest }) => rest;
  fill(byId("calls"), state.calls.map(lasting), callElement);
  fill(byId("captions"), state.captions.map(lasting), captionElement);
  if (state.table) drawGame();
}

/** Each button's key, and what it does. */
const ACTIONS = {
  pause: [" ", () => control({ pause: !state.paused })],
  watch: ["w", () => review(lastDisputable().action)],
  overrule: ["o", () => control({ call: "last foul", ruling: "overrule" })],
  undo: ["u", () => control({ undo: true })],
  standing: ["t", () => control({ say: "standing" })],
  yes: ["y", () => control({ answer: true })],
  no: ["n", () => control({ answer: false })],
  resume: ["r", () => control({ resume: true })],
  "new-game": [null, () => control({ new: "game" })],
  "new-match": [null, () => control({ new: "match" })],
  draw: [null, () => control({ result: "draw" })],
  "swap-in-play": [null, () => swapNames(state.seats.length)],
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
  const id = Object.keys(ACTIONS).find((each) => ACTIONS[each][0] === event.key.toLowerCase());
  const isTaken = event.key === " " && isByKeyboard && event.target.matches("button, summary");
  if (!id || isTaken || !isListening() || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat && !byId(id).hidden) byId(id).click();
});
