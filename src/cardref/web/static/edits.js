// The buttons that put one moment of a game right.

import { ask, button, byId, openForm, setOptions } from "./common.js";
import { askForCard, DECK } from "./picker.js";

const [JOKER, UNREAD] = ["X?", "??"];

export async function renameCard(edit, moment, place, was) {
  const card = await askForCard(was, [JOKER, UNREAD]);
  if (card) edit({ moment, edit: "card", place, card });
}

/** `offers` says which of them make sense at the viewer's moment. */
export function editButtons({ room, viewer, undo, edit, download, pathOf }) {
  const moment = viewer.current();
  if (!viewer.moments.length) return [];
  const { rows, marked } = viewer.moments[moment];
  const offered = room.offers[moment].split(" ");
  const players = Object.entries(viewer.names);
  const places = rows.flatMap(([, piles]) => piles);

  async function askWho(name, question) {
    const seat = await ask(question, players);
    if (seat) edit({ moment, edit: name, seat }, { thenShow: moment + (name === "player") });
  }

  function addMove() {
    const { seat, card, to, flip } = byId("adding").querySelector("form").elements;
    const targets = places.filter(([place]) => /centre|side/.test(place)).map(([place]) => place);
    const centresFirst = targets.toSorted((a, b) => a.includes(":") - b.includes(":"));
    setOptions(seat, players);
    setOptions(card, [...DECK, JOKER].map((each) => [each, cardWords(each)]));
    setOptions(to, centresFirst.map((place) => [place, placeWords(place, viewer.names)]));
    flip.checked = false;
    flip.parentElement.hidden = !room.can_flip;
    openForm(byId("adding"), (_, say) => {
      const move = { edit: flip.checked ? "flip" : "play", seat: seat.value, card: card.value, to: to.value };
      return edit({ moment, ...move }, { say, thenShow: moment + 1 });
    });
  }

  const fouls = [
    ...(offered.includes("broke_a_rule") ? [["foul", tr("page.edit.broke_a_rule")]] : []),
    ...(offered.includes("two_hands") ? [["two_hands", tr("page.edit.two_hands")]] : []),
    ...(offered.includes("missed_play") ? players : []).map(([seat, name]) => [`missed_play ${seat}`, tr("page.edit.missed_play", { name })]),
  ];

  async function addFoul() {
    const answers = [
      ["foul", tr("page.edit.broke_a_rule")],
      ...(offered.includes("two_hands") ? [["two_hands", tr("page.edit.two_hands")]] : []),
      ...missed.map(([seat, name]) => [`missed_play ${seat}`, tr("page.edit.missed_play", { name })]),
    ];
    const [name, seat] = (await ask(tr("page.edit.which_foul"), fouls)).split(" ");
    if (name) edit({ moment, edit: name, seat }, { thenShow: moment + (name !== "foul") });
  }

  const simply = (name) => () => edit({ moment, edit: name });
  const edits = {
    confirm: simply("confirm"),
    foul: simply("foul"),
    overrule: simply("overrule"),
    race: simply("race"),
    card: () => renameCard(edit, moment, ...places.find(([place]) => place === marked[0])),
    player: () => askWho("player", tr("page.edit.whose")),
    round: () => askWho("round", tr("page.edit.who_won")),
    strike: simply("strike"),
  };
  const pack = () => download(fetch(pathOf(`problems/${moment}`)), tr("page.edit.packing"), tr("page.edit.packed"));
  return [
    ...Object.keys(edits).filter((name) => offered.includes(name)).map((name) => button(tr(`page.edit.offer.${name}`), edits[name])),
    ...(offered.includes("add_move") ? [button(tr("page.edit.add_move"), addMove)] : []),
    ...(fouls.length ? [button(tr("page.edit.add_foul"), addFoul)] : []),
    button(tr("page.edit.pack"), pack),
    ...(undo ? [button(undo.undo, () => edit({ take_back: Number(undo.takeBack) }), { className: "main" })] : []),
  ];
}
