// The deck, from which the players say what a card is.

import { byId } from "./common.js";

export const DECK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

/** Resolves to the card that is tapped, or to "" if the players cancel. */
export function askForCard(was, others = []) {
  const dialog = byId("picker");
  byId("picker-title").textContent = tr("page.correct.which", { card: cardWords(was) });
  byId("deck").replaceChildren(
    ...[...DECK, ...others].map((card) => {
      const choice = Object.assign(cardElement(card, "button"), { onclick: () => dialog.close(card) });
      choice.dataset.card = card;
      return choice;
    }),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** The arrow keys move through the deck, whose suits are its rows, or on a phone its columns. */
byId("picker").onkeydown = (event) => {
  const cards = [...byId("deck").children];
  const [across, down] = cards[1].offsetTop === cards[0].offsetTop ? [1, 13] : [13, 1];
  const step = { ArrowLeft: -across, ArrowRight: across, ArrowUp: -down, ArrowDown: down }[event.key];
  if (!step) return;
  event.preventDefault();
  const index = cards.indexOf(document.activeElement);
  cards[index < 0 ? 0 : index + step]?.focus();
};
