// Correcting a card, a count, the turn or a result.

import { ask, button, byId } from "./common.js";
import { control, state } from "./game.js";

const DECK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

/** The request names the card that was tapped, since others may land on it meanwhile. */
export function pickCard(place, was) {
  const { names } = state;

  async function rename(card) {
    byId("picker").close();
    const request = { correct: place, was, card };
    const elsewhere = (await control({ ...request, sure: false }))?.query;
    if (!elsewhere) return;
    const question = `I have the ${cardWords(card)} on ${placeWords(elsewhere, names)}. Is it really this card?`;
    if (await ask(question, [["yes", "Yes, it is this one"]])) control({ ...request, sure: true });
  }

  byId("picker-title").textContent = `I read that as the ${cardWords(was)}. Which card is it really?`;
  byId("deck").replaceChildren(
    ...DECK.map((card) => {
      const choice = Object.assign(cardElement(card, "button"), { onclick: () => rename(card) });
      choice.dataset.card = card;
      return choice;
    }),
  );
  byId("picker").showModal();
}

export function playerElement({ seat, name, left, has_rounds, takes_turns }) {
  const action = (words, label, request, className) =>
    button(words, () => control(request), { key: `${seat} ${words}`, label: `${name}: ${label}`, className });
  const row = element(
    "div",
    "player",
    element("b", "", name),
    action("−", "one card fewer", { seat, count: left - 1 }, "step"),
    element("output", "", `${left} left`),
    action("+", "one card more", { seat, count: left + 1 }, "step"),
    takes_turns ? action("Has the turn", "has the turn", { turn: seat }) : "",
    has_rounds ? action("Won the round", "won the round", { round: seat }) : "",
    action("Won the game", "won the game", { result: seat }),
  );
  row.querySelector("output").ariaLive = "off";
  row.dataset.seat = seat;
  return row;
}
