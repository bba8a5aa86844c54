// Correcting a card, a count, the turn or a result.

import { ask, button } from "./common.js";
import { control, state } from "./game.js";
import { askForCard } from "./picker.js";

let counting = Promise.resolve();

/** The request names the card that was tapped, since others may land on it meanwhile. */
export async function pickCard(place, was) {
  const { names } = state;
  const card = await askForCard(was);
  const request = { correct: place, was, card };
  const elsewhere = card && (await control({ ...request, sure: false }))?.query;
  if (!elsewhere) return;
  const question = tr("page.correct.elsewhere", { card: cardWords(card), place: placeWords(elsewhere, names) });
  if (await ask(question, [["yes", tr("page.correct.confirm")]])) control({ ...request, sure: true });
}

/** Each tap waits for the last, so that two quick ones count two cards. */
function recount(seat, more) {
  counting = counting.then(() => control({ seat, count: state.left[seat] + more }));
}

export function playerElement({ seat, name, left, has_rounds, takes_turns, is_over }) {
  const action = (words, label, onclick, className) =>
    button(words, onclick, { key: `${seat} ${words}`, label: `${name}: ${label}`, className });
  const give = (words, request) => action(words, words, () => control(request));
  const inPlay = [
    action("−", tr("page.correct.fewer"), () => recount(seat, -1), "step"),
    element("span", "count", tr("table.left", { count: left })),
    action("+", tr("page.correct.more"), () => recount(seat, 1), "step"),
    takes_turns ? give(tr("page.correct.turn"), { turn: seat }) : "",
    has_rounds ? give(tr("page.correct.round"), { round: seat }) : "",
  ];
  const controls = [...(is_over ? [] : inPlay), give(tr("page.correct.game"), { result: seat })];
  const row = element("div", "player", element("b", "", name), ...controls);
  row.dataset.seat = seat;
  return row;
}

export function amendmentElement({ number, name, at }) {
  const undo = button(tr("page.correct.take_back"), () => control({ take_back: number }), {
    key: `take back ${number}`,
    label: tr("page.correct.take_back_at", { change: name, time: at }),
  });
  return element("li", "", element("time", "", at), element("span", "", name), element("div", "buttons", undo));
}
