"use strict";

const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣", "?": "" };

/** Text goes in as text, so that no name can become markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function cardElement(card, tag = "div") {
  if (!card) return element("div", "card none");
  const rank = { T: "10", X: "★" }[card[0]] ?? card[0];
  const colour = "HD".includes(card[1]) ? "red" : "";
  return element(tag, `card ${colour}`, element("b", "", rank), element("span", "", SUITS[card[1]]));
}

/** `rows` is as `table_rows` gives it. With `onPick`, each card is a button. */
function drawTable(into, rows, { names, left, turn, marked, onPick }) {
  const drawn = rows.map(([seat, piles]) => {
    const cards = piles.map(([place, card]) => {
      const pile = cardElement(card, onPick ? "button" : "div");
      pile.dataset.place = place;
      pile.classList.toggle("marked", place === marked);
      if (card && onPick) pile.onclick = () => onPick(place, card);
      return pile;
    });
    const count = seat in left ? element("small", "", `${left[seat]} left`) : "";
    const label = element("div", "who", element("span", "", names[seat] ?? ""), count);
    return element("div", `row ${seat === turn ? "turn" : ""}`, label, element("div", "piles", ...cards));
  });
  into.replaceChildren(...drawn);
}
