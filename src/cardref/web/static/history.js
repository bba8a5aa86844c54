// The screen of past games.

import { ask, button, byId, fill, get, post } from "./common.js";
import { statisticsElements } from "./statistics.js";
import { followVideo, onVideoDone, reportLink } from "./video.js";

const GAMES_AT_A_TIME = 15;
let shownGames = GAMES_AT_A_TIME;

function gameElement({ name, date, title, players, result, rounds, counts, is_filmed, undo, can_go_on }) {
  const change = async (request) => draw(await post(`games/${encodeURIComponent(name)}`, request));
  const which = `${title}, ${date}`;
  const action = (words, onclick) => button(words, onclick, { key: `${words} ${name}`, label: `${words}: ${which}` });
  const details = [
    which,
    rounds ? tr("page.history.rounds", { rounds }) : players.map(([, player]) => player).join(", "),
    is_filmed ? tr("page.history.filmed") : "",
    counts ? "" : tr("page.history.too_short"),
  ];
  const report = reportLink(name, tr("page.history.report"));
  report.ariaLabel = `${report.textContent}: ${which}`;
  report.className = "button";
  const giveResult = action(tr("page.history.set_result"), async () => {
    const winner = await ask(tr("page.history.who_won", { game: which }), [...players, ["draw", tr("page.history.draw")]]);
    if (winner) change({ winner });
  });
  const remove = action(tr("page.history.delete"), async () => {
    if (await ask(tr("page.history.really_delete", { game: which }), [["yes", tr("page.history.confirm")]])) change({ delete: true });
  });
  const takeBack = undo ? action(undo, () => change({ undo: true })) : "";
  const resume = async () => {
    if (await post(`games/${encodeURIComponent(name)}`, { resume: true })) location.hash = "#play";
  };
  const carryOn = can_go_on ? action(tr("page.history.carry_on"), resume) : "";
  const words = element("span", "", element("b", "", result), element("small", "", details.filter(Boolean).join(" · ")));
  return element("li", "", words, element("div", "buttons", report, carryOn, giveResult, takeBack, remove));
}

function draw(history) {
  if (!history) return;
  fill(byId("games"), history.games.slice(0, shownGames), gameElement);
  byId("no-games").hidden = history.games.length > 0;
  byId("more-games").hidden = history.games.length <= shownGames;
  byId("problems").textContent = history.problems.join(" ");
  byId("statistics").replaceChildren(...statisticsElements(history.careers));
}

const refresh = async () => draw(await get("games"));

export function showHistory() {
  refresh();
  followVideo();
}

byId("more-games").onclick = () => {
  shownGames += GAMES_AT_A_TIME;
  refresh();
};
onVideoDone(refresh);
