// The names, typed at the seats. They run clockwise, from the bottom or the left of the picture.

import { byId, get, post, redraw, setUsable, tell } from "./common.js";

const USUAL_SEATS = {
  2: ["left", "right"],
  3: ["bottom", "left", "right"],
  4: ["bottom", "left", "top", "right"],
  5: ["bottom", "left", "top-left", "top-right", "right"],
  6: ["bottom", "bottom-left", "top-left", "top", "top-right", "bottom-right"],
};
const MOST_PLAYERS = 6;
let names = [];
let seatsInView = null;
let wasRefused = false;

const padded = (some, count) => Array.from({ length: count }, (_, index) => some[index] ?? "");
const typedNames = () => [...byId("seats").children].map((input) => input.value);

async function save(wanted) {
  const setup = await post("setup", { names: wanted });
  wasRefused = !setup;
  if (setup) drawNames(setup.names);
}

function seatElement(seat, index) {
  const input = Object.assign(element("input", ""), {
    value: names[index] ?? "",
    placeholder: tr("page.seats.name"),
    maxLength: 40,
    autocomplete: "off",
    onchange: () => save(typedNames()),
  });
  input.ariaLabel = tr(`page.seats.at.${seat}`);
  input.style.gridArea = seat;
  input.dataset.key = index;
  return input;
}

function draw() {
  const seats = seatsInView ?? USUAL_SEATS[Math.max(names.length, 2)];
  const typing = wasRefused || byId("seats").contains(document.activeElement);
  if (typing) names = typedNames();
  redraw(byId("seats"), seats, () => byId("seats").replaceChildren(...seats.map(seatElement)));
  if (!typing) [...byId("seats").children].forEach((input, index) => (input.value = names[index] ?? ""));
  byId("add-player").hidden = Boolean(seatsInView);
  byId("remove-player").hidden = Boolean(seatsInView) || seats.length <= 2;
  setUsable(byId("add-player"), seats.length < MOST_PLAYERS);
  byId("swap").textContent = seats.length > 2 ? tr("page.seats.move_round") : tr("page.seats.swap");
}

export function drawNames(current) {
  names = current;
  draw();
}

/** `seats` are those of the game in view, if there is one. */
export function drawSeats(seats) {
  if (JSON.stringify(seats) === JSON.stringify(seatsInView)) return;
  seatsInView = seats;
  draw();
}

async function moveRound(current) {
  if (!current.some(Boolean)) return tell(tr("page.seats.names_first"));
  await save([current.at(-1), ...current.slice(0, -1)]);
}

export async function swapNames(players) {
  const setup = await get("setup");
  if (setup) moveRound(padded(setup.names, players));
}

byId("swap").onclick = () => moveRound(typedNames());
byId("add-player").onclick = () => save([...typedNames(), ""].slice(0, MOST_PLAYERS));
byId("remove-player").onclick = () => save(typedNames().slice(0, -1));
