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
    rounds ? `Rounds won: ${rounds}` : players.map(([, player]) => player).join(", "),
    is_filmed ? "From a video" : "",
    counts ? "" : "Too short for the statistics",
  ];
  const report = reportLink(name, "Report");
  report.ariaLabel = `Report: ${which}`;
  report.className = "button";
  const giveResult = action("Set the result", async () => {
    const winner = await ask(`Who won? (${which})`, [...players, ["draw", "A draw"]]);
    if (winner) change({ winner });
  });
  const remove = action("Delete", async () => {
    if (await ask(`Delete this game for good? (${which})`, [["yes", "Delete it"]])) change({ delete: true });
  });
  const takeBack = undo ? action(`Undo ${undo}`, () => change({ undo: true })) : "";
  const resume = async () => {
    if (await post(`games/${encodeURIComponent(name)}`, { resume: true })) location.hash = "#play";
  };
  const carryOn = can_go_on ? action("Carry on", resume) : "";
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
