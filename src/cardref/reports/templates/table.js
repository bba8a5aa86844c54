// `CATALOGUE` comes before this script, with the sentences that its page needs.

const LANGUAGE = document.documentElement.lang;
const PLURALS = new Intl.PluralRules(LANGUAGE);
const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** The sentence of this key, with its fields filled in. */
function tr(key, fields = {}) {
  const entry = CATALOGUE[key];
  const template = typeof entry === "string" ? entry : (entry[PLURALS.select(fields.count)] ?? entry.other);
  return template.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

const withOneDecimal = (number) => number.toLocaleString(LANGUAGE, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** Text goes in as text, so that no name can become markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** As in "queen of hearts". */
function cardWords([rank, suit]) {
  const name = /\d/.test(rank) ? rank : tr(`table.rank.${rank === "?" ? "unread" : rank}`);
  return suit in SIGNS ? tr("table.card", { rank: name, suit: tr(`table.suit.${suit}`) }) : name;
}

/** As in "Ann's side stack 2". */
function placeWords(place, names) {
  const [, seat, role, number] = place.match(/^(?:(.+):)?([a-z]+)(\d*)$/);
  const pile = tr(`table.pile.${role}`, { number }).trim();
  return seat ? tr("table.own_pile", { name: names[seat], pile }) : pile;
}

function labelled(made, words) {
  if (made.tagName !== "BUTTON") made.setAttribute("role", "img");
  made.setAttribute("aria-label", words);
  return made;
}

function cardElement(card, tag = "div") {
  const rank = { T: "10", X: "★" }[card[0]] ?? CATALOGUE[`table.index.${card[0]}`] ?? card[0];
  const colour = "HD".includes(card[1]) ? "red" : "";
  const sign = SIGNS[card[1]] ?? "";
  const made = element(tag, `card ${colour}`, element("b", "", rank), element("span", "", sign));
  return labelled(made, cardWords(card));
}

/** `rows` is as `table_rows` gives it. With `onPick`, each card is a button, and with `picksSpaces` each empty place too. */
function drawTable(into, rows, { names, left, backs = [], turn, marked = [], onPick, picksSpaces }) {
  function pileElement([place, card]) {
    const isBack = backs.includes(place);
    const tag = onPick && (card || picksSpaces) ? "button" : "div";
    const pile = card
      ? cardElement(card, tag)
      : element(tag, isBack ? "card back" : "card none");
    pile.dataset.place = place;
    pile.classList.toggle("marked", marked.includes(place));
    if (tag === "button") pile.onclick = () => onPick(place, card);
    const shows = card ? cardWords(card) : isBack ? tr("table.face_down") : tr("table.empty");
    return labelled(pile, `${placeWords(place, names)}: ${shows}`);
  }

  function rowElement([seat, piles]) {
    const isPlayer = seat in names;
    const stock = isPlayer ? `${seat}:stock` : "stock";
    const cards = [...(backs.includes(stock) ? [[stock, null]] : []), ...piles].map(pileElement);
    const row = element("div", `row ${seat === turn ? "turn" : ""}`, element("div", "piles", ...cards));
    if (!isPlayer) return row;
    const count = tr(seat === turn ? "table.to_play" : "table.left", { count: left[seat] });
    row.prepend(element("div", "who", element("span", "", names[seat]), element("small", "", count)));
    return row;
  }

  into.replaceChildren(...rows.map(rowElement));
}
