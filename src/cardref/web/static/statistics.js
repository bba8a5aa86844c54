// The statistics of each game, as charts.

import { svg } from "./common.js";

const [WIDTH, HEIGHT] = [320, 80];
const foulsAGame = ({ fouls, watched }) => fouls / (watched || 1);
const CHARTS = [
  [tr("page.statistics.won"), (career) => career.won, (career) => tr("page.statistics.won_of", career)],
  [tr("page.statistics.pace"), (career) => career.plays_a_minute ?? 0, (career) => career.plays_a_minute?.toLocaleString(LANGUAGE) ?? tr("page.statistics.none")],
  [tr("page.statistics.fouls"), (career) => foulsAGame(career), (career) => (career.watched ? withOneDecimal(foulsAGame(career)) : tr("page.statistics.unwatched"))],
];

function barChart(careers, [title, valueOf, wordsOf]) {
  const largest = Math.max(...careers.map(valueOf)) || 1;
  const bars = careers.map((career) => {
    const bar = element("u", "");
    bar.style.width = `${(100 * valueOf(career)) / largest}%`;
    const label = element("div", "spread", element("span", "", career.player), element("b", "", wordsOf(career)));
    return element("div", "bar", label, element("i", "", bar));
  });
  return element("section", "panel", element("h3", "", title), ...bars);
}

/** Plays a minute, game by game. */
function trend(paces) {
  const highest = Math.ceil(Math.max(...paces.map(([, pace]) => pace)));
  const points = paces.map(([, pace], n) => [(WIDTH * n) / (paces.length - 1), HEIGHT * (1 - pace / highest)]);
  const text = (words, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, words);
  const label = tr("page.statistics.paces", { paces: paces.map(([, pace]) => pace).join(", ") });
  return svg(
    "svg",
    { class: "trend", viewBox: `-28 -10 ${WIDTH + 36} ${HEIGHT + 32}`, role: "img", "aria-label": label },
    svg("path", { d: `M0 0H${WIDTH}M0 ${HEIGHT}H${WIDTH}` }),
    text(highest, -8, 4, "end"),
    text(0, -8, HEIGHT + 4, "end"),
    text(paces[0][0].slice(0, 10), 0, HEIGHT + 18, "start"),
    text(paces.at(-1)[0].slice(0, 10), WIDTH, HEIGHT + 18, "end"),
    svg("polyline", { points: points.join(" ") }),
    ...points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 })),
  );
}

function careerElement({ player, notes, paces }) {
  const lines = notes.map(([heading, words]) => element("p", "", element("b", "", `${heading}: `), words));
  const chart = paces.length > 1 ? [element("p", "faint", tr("page.statistics.trend")), trend(paces)] : [];
  return element("section", "panel", element("h3", "", player), ...lines, ...chart);
}

export function statisticsElements(careers) {
  return [...new Set(careers.map((career) => career.title))].flatMap((title) => {
    const its = careers.filter((career) => career.title === title);
    return [
      element("h2", "", tr("page.statistics.title", { game: title })),
      element("div", "columns", ...CHARTS.filter(([, valueOf]) => its.some(valueOf)).map((chart) => barChart(its, chart))),
      element("div", "columns", ...its.filter((career) => career.notes.length).map(careerElement)),
    ];
  });
}
