// The screen of play.

import { button, byId, fill, isShown, isStopped, post, redraw, roomOf, setText, setUsable } from "./common.js";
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
  if (camera.trouble) return [tr("page.play.no_camera"), "", camera.trouble];
  if (camera.is_gone) return [tr("page.play.camera_gone"), "foul", tr("page.play.camera_awaited")];
  if (camera.is_learning) return [tr("page.play.learning"), "", last?.words ?? tr("page.play.not_watching")];
  if (camera.is_demo && camera.has_picture && !camera.is_watching) {
    return [tr("page.play.demo_over"), "", tr("page.play.after_demo")];
  }
  if (state.paused) return [tr("page.play.paused"), "", last?.words ?? tr("page.play.not_judging")];
  if (state.question && (!last || last.tone === "question")) {
    return [state.question, "question", last?.words.replace(state.question, "") ?? ""];
  }
  if (state.game?.is_over && (!last || last.tone === "win")) {
    return [win.headline, "win", tr("page.play.deal_again")];
  }
  const wasBrief = before && before.tone !== "go" && last.said_at - before.said_at < READING_SECONDS;
  const earlier = wasBrief ? tr("page.play.just_before", { call: before.words }) : "";
  if (last) return [last.words, last.tone, state.question ?? earlier];
  if (turn) return [tr("page.play.turn", { name: names[turn] }), "", state.notice];
  return [state.table ? tr("page.play.watching") : tr("page.play.awaiting_deal"), "", state.notice];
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
  label("pause", state.paused ? tr("page.play.resume") : tr("page.play.pause"));
  label("overrule", lastFoul()?.overruled ? tr("page.play.overruled") : tr("page.play.overrule"));
  label("undo", state.undo ?? tr("page.play.undo"));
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
  const twice = state.named_twice && { card: cardWords(state.named_twice) };
  setText(byId("twice"), twice ? tr("page.play.twice", twice) : "");
  setText(byId("title"), game.title);
  setText(byId("saved"), savedWords());
  byId("saved").classList.toggle("failing", game.cannot_save);
  setText(byId("score"), `${score.of}: ${score.values.map((pair) => pair.join(" ")).join(tr("list.separator"))}.`);
  setText(byId("match"), game.match);
  setText(byId("rules"), game.rules.length ? tr("page.play.house_rules", { rules: game.rules.join(" ") }) : tr("page.play.standard_rules"));
  byId("new-match").hidden = !game.has_a_score;
  byId("swap-in-play").hidden = game.is_over || state.camera.is_demo;
}

/** With no state, the referee has stopped, and the last one stays in view. */
export function drawPlay(current) {
  if (!current) {
    drawBanner([tr("page.play.stopped"), "", ""]);
    return;
  }
  drawBanner(banner());
  drawTools();
  for (const id of ["table", "mend", "about"]) byId(id).hidden = !state.table;
  byId("how-to-deal").hidden = Boolean(state.table);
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
