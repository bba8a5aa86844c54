"use strict";

const SUITS = { S: ["♠", "spades"], H: ["♥", "hearts"], D: ["♦", "diamonds"], C: ["♣", "clubs"] };
const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king", X: "joker", "?": "unread card" };
const PILES = {
  centre: "centre pile", row: "pile", side: "side stack", payoff: "pay-off pile", draw: "draw pile", stock: "stock",
};

/** Text goes in as text, so that no name can become markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** As in "queen of hearts". */
function cardWords([rank, suit]) {
  return (RANKS[rank] ?? rank) + (suit in SUITS ? ` of ${SUITS[suit][1]}` : "");
}

/** As in "Ann's side stack 2". */
function placeWords(place, names) {
  const [, seat, role, number] = place.match(/^(?:(.+):)?([a-z]+)(\d*)$/);
  return `${seat ? `${names[seat]}'s ` : ""}${PILES[role]} ${number}`.trim();
}

function labelled(made, words) {
  if (made.tagName !== "BUTTON") made.setAttribute("role", "img");
  made.setAttribute("aria-label", words);
  return made;
}

function cardElement(card, tag = "div") {
  const rank = { T: "10", X: "★" }[card[0]] ?? card[0];
  const colour = "HD".includes(card[1]) ? "red" : "";
  const sign = SUITS[card[1]]?.[0] ?? "";
  const made = element(tag, `card ${colour}`, element("b", "", rank), element("span", "", sign));
  return labelled(made, cardWords(card));
}

/** `rows` is as `table_rows` gives it. With `onPick`, each card is a button. */
function drawTable(into, rows, { names, left, backs = [], turn, marked, onPick }) {
  function pileElement([place, card]) {
    const isBack = backs.includes(place);
    const pile = card
      ? cardElement(card, onPick ? "button" : "div")
      : element("div", isBack ? "card back" : "card none");
    pile.dataset.place = place;
    pile.classList.toggle("marked", place === marked);
    if (card && onPick) pile.onclick = () => onPick(place, card);
    const shows = card ? cardWords(card) : isBack ? "face down" : "empty";
    return labelled(pile, `${placeWords(place, names)}: ${shows}`);
  }

  function rowElement([seat, piles]) {
    const isPlayer = seat in names;
    const stock = isPlayer ? `${seat}:stock` : "stock";
    const cards = [...(backs.includes(stock) ? [[stock, null]] : []), ...piles].map(pileElement);
    const row = element("div", `row ${seat === turn ? "turn" : ""}`, element("div", "piles", ...cards));
    if (!isPlayer) return row;
    const count = `${seat === turn ? "to play, " : ""}${left[seat]} left`;
    row.prepend(element("div", "who", element("span", "", names[seat]), element("small", "", count)));
    return row;
  }

  into.replaceChildren(...rows.map(rowElement));
}
