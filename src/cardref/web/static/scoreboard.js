// What is read from across the table: the score, the last call and whose turn it is.

import { byId, fill, setText } from "./common.js";

const READING_SECONDS = 3;
const SMALLEST_SHARE = 0.3;

export const lastFoul = (state) => state.calls.find((call) => call.is_last_foul);

function lastCall({ calls }) {
  const standing = calls.filter((call) => !call.overruled);
  return standing.reduce((last, call) => (call.said_at > last.said_at ? call : last), standing[0]);
}

function cameraBanner({ camera }) {
  if (camera.trouble) return [tr("page.play.no_camera"), "", camera.trouble];
  if (camera.is_gone) return [tr("page.play.camera_gone"), "foul", tr("page.play.camera_awaited")];
  if (camera.awaited && !camera.has_picture) return [tr(`page.play.awaiting.${camera.awaited}`), "", ""];
  const isDemoOver = camera.is_demo && camera.has_picture && !camera.is_watching;
  return isDemoOver && [tr("page.play.demo_over"), "", tr("page.play.after_demo")];
}

/** With nothing fresh to say. */
function restingBanner(state) {
  const [call, notice] = [lastCall(state), state.notice];
  if (state.who_plays) return [tr("page.play.who_plays"), "question", ""];
  if (state.is_held) return [tr("page.play.held"), "", tr("page.play.why_held")];
  if (call) return [call.words, "past", notice || tr("page.play.last_call", { time: call.at.split(".")[0] })];
  if (state.table) return [tr("page.play.watching"), "past", notice];
  return [state.sought ? tr("page.play.awaiting_game", { game: state.sought }) : tr("page.play.awaiting_deal"), "", notice];
}

/** The headline, its tone, and a lesser line. Two calls in a row are both in sight. */
function gameBanner(state) {
  const [last, before] = state.captions.filter((caption) => caption.is_fresh);
  if (state.camera.is_learning) return [tr("page.play.learning"), "", last?.words ?? tr("page.play.not_watching")];
  if (state.paused) return [tr("page.play.paused"), "", last?.words ?? tr("page.play.not_judging")];
  if (state.question && (!last || last.tone === "question")) {
    return [state.question, "question", last?.words.replace(state.question, "") ?? ""];
  }
  if (state.game?.is_over && (!last || last.tone === "win")) {
    return [state.win.headline, "win", tr("page.play.deal_again")];
  }
  if (!last) return restingBanner(state);
  const wasBrief = before && before.tone !== "go" && before.words !== last.words && last.said_at - before.said_at < READING_SECONDS;
  const earlier = wasBrief ? tr("page.play.just_before", { call: before.words }) : "";
  return [last.words, last.tone, state.question ?? earlier];
}

/** Its words are as large as fits, so that the box keeps its size and no button moves. */
function fit(box) {
  let share = 1;
  do box.style.setProperty("--share", share);
  while ((share *= 0.9) > SMALLEST_SHARE && (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth));
}

export function drawBanner([words, tone, notice]) {
  const isNew = byId("headline").textContent !== words || byId("notice").textContent !== notice;
  setText(byId("headline"), words);
  setText(byId("notice"), notice);
  byId("banner").className = tone;
  if (isNew) fit(byId("words"));
}

function scoreElement({ seat, name, score, of, details, hasTurn }) {
  const who = element("b", "name", hasTurn ? tr("page.play.turn", { name }) : name);
  const lines = [of, ...details].map((line) => element("span", "", line));
  const tile = element("li", hasTurn ? "turn" : "", who, element("b", "number", String(score)), element("p", "", ...lines));
  who.style.setProperty("--letters", Math.max(...who.textContent.split(/[\s-]/).map((word) => word.length + 1)));
  tile.dataset.player = seat;
  return tile;
}

function scores({ scoreboard = [], score, game, left, turn }) {
  return scoreboard.map(({ games, ...player }) => ({
    ...player,
    of: score.of,
    hasTurn: player.seat === turn,
    details: [
      ...(game.has_rounds ? [tr("page.play.cards_left", { count: left[player.seat] })] : []),
      ...(game.has_a_score ? [tr("page.play.wins", { count: games })] : []),
    ],
  }));
}

export function drawScoreboard(state) {
  const foul = lastFoul(state);
  const fields = foul && { call: foul.words, time: foul.at.split(".")[0] };
  fill(byId("scores"), scores(state), scoreElement);
  byId("scores").dataset.players = state.scoreboard?.length ?? 0;
  byId("score-row").hidden = byId("last-foul").hidden = !state.table;
  const strikes = foul ? tr(foul.is_foul ? "page.play.last_foul" : "page.play.last_mistake", fields) : tr("page.play.no_foul");
  if (byId("strikes").textContent !== strikes) {
    byId("strikes").replaceChildren(element("span", "", strikes));
    fit(byId("strikes"));
  }
  byId("strikes").classList.toggle("struck", Boolean(foul?.overruled));
  drawBanner(cameraBanner(state) || gameBanner(state));
}

for (const box of [byId("words"), byId("strikes")]) new ResizeObserver(() => fit(box)).observe(box);
