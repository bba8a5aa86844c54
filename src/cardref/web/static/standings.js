// The standings in History, with the forms for a notebook's totals and for a game without the camera.

import { button, byId, fill, openForm, post, setOptions } from "./common.js";

const MOST_PLAYERS = 6;
let history, redrawHistory;

async function save(request, say) {
  const changed = await post("games", request, say);
  redrawHistory(changed);
  return changed;
}

function totalsRow({ name = "", wins = 0, points = 0 }) {
  const box = (column, value, more) =>
    Object.assign(element("input", ""), { name: column, value: value || "", ariaLabel: tr(`standings.column.${column}`), ...more });
  const number = { type: "number", min: 0, max: 999999, placeholder: 0 };
  return element("div", "", box("name", name, { maxLength: 40 }), box("wins", wins, number), box("points", points, number));
}

function enterTotals({ game, players, notebook }) {
  const [rows, fields] = [byId("totals-rows"), byId("totals").querySelector("form").elements];
  const heads = ["name", "wins", "points"].map((column) => element("span", "faint", tr(`standings.column.${column}`)));
  rows.replaceChildren(element("div", "", ...heads), ...(notebook?.players ?? players.map(({ name }) => ({ name }))).map(totalsRow));
  setOptions(fields.game, history.titles, game);
  fields.total.value = notebook?.target?.total ?? "";
  fields.of.value = notebook?.target?.of ?? "wins";
  openForm(byId("totals"), (_, say) => {
    const typed = [...rows.children].slice(1).map(({ children }) => [...children].map((box) => box.value.trim()));
    const totals = typed.filter((row) => row.some(Boolean)).map(([name, wins, points]) => ({ name, wins: Number(wins), points: Number(points) }));
    const target = fields.total.value ? { of: fields.of.value, total: Number(fields.total.value) } : null;
    return save({ notebook: { game: fields.game.value, players: totals, target }, replaces: notebook ?? null }, say);
  });
}

function addGame({ game, players }) {
  const fields = byId("unwatched").querySelector("form").elements;
  const names = () => fields.players.value.split(",").map((name) => name.trim()).filter(Boolean);
  const listWinners = () => setOptions(fields.winner, [...names().entries(), ["", tr("page.history.draw")]]);
  const today = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset()).toISOString().slice(0, 10);
  setOptions(fields.game, history.titles, game);
  fields.players.value = players.map(({ name }) => name).filter(Boolean).join(tr("list.separator"));
  fields.players.oninput = listWinners;
  listWinners();
  fields.points.value = "";
  Object.assign(fields.day, { value: today, max: today });
  openForm(byId("unwatched"), (_, say) => {
    const winner = fields.winner.value === "" ? null : Number(fields.winner.value);
    return save({ unwatched: { game: fields.game.value, players: names(), winner, points: Number(fields.points.value), day: fields.day.value } }, say);
  });
}

function standingsElement(table) {
  const { title, players, notes } = table;
  const columns = ["wins", ...(players.some(({ points }) => points) ? ["points"] : [])];
  const cell = (scope, words) => Object.assign(element("th", "", words), { scope });
  const heads = element("tr", "", element("td", ""), ...columns.map((column) => cell("col", tr(`standings.column.${column}`))));
  const rows = players.map((each) => element("tr", "", cell("row", each.name), ...columns.map((column) => element("td", "", each[column]))));
  const which = `${title}, ${players.map(({ name }) => name).join(tr("list.separator"))}`;
  const action = (words, act) => button(words, () => act(table), { key: `${words} ${which}`, label: `${words}: ${which}` });
  const buttons = element("p", "buttons", action(tr("page.standings.add"), addGame), action(tr("page.standings.edit"), enterTotals));
  return element("section", "panel figures", element("h2", "", title), element("table", "", heads, ...rows), element("p", "faint", notes.join(" ")), buttons);
}

/** `redraw` is given the history once the players have changed it. */
export function drawStandings(current, redraw) {
  [history, redrawHistory] = [current, redraw];
  fill(byId("standings"), history.standings, standingsElement);
}

const usualPlayers = () => ({ players: (history.names.length ? history.names : ["", ""]).map((name) => ({ name })) });
byId("add-game").onclick = () => addGame(usualPlayers());
byId("new-totals").onclick = () => enterTotals(usualPlayers());
byId("totals-player").onclick = () => {
  if (byId("totals-rows").children.length <= MOST_PLAYERS) byId("totals-rows").append(totalsRow({}));
};
