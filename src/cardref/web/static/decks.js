// The screen of the decks.

import { ask, button, byId, fill, get, post, repeatOn, setText } from "./common.js";

const LESSON_MS = 400;

const change = async (request) => draw(await post("decks", request));

function deckElement(name) {
  const forget = async () => {
    if (await ask(tr('page.decks.really_forget', { name }), [["yes", tr("page.decks.confirm")]])) change({ forget: name });
  };
  const sheet = Object.assign(element("img", ""), {
    src: `decks/${encodeURIComponent(name)}.png`,
    alt: tr("page.decks.sheet", { name }),
  });
  return element(
    "li",
    "",
    element("div", "spread", element("h3", "", name), button(tr("page.decks.forget"), forget, { key: name, label: tr("page.decks.forget_named", { name }) })),
    sheet,
    element("p", "faint", tr("page.decks.rows")),
  );
}

function draw(shown) {
  if (!shown) return;
  const { decks, lesson, result } = shown;
  fill(byId("deck-list"), decks, deckElement);
  byId("no-decks").hidden = decks.length > 0;
  byId("teach").hidden = Boolean(lesson);
  byId("lesson").hidden = !lesson;
  setText(byId("lesson-prompt"), lesson?.prompt ?? result);
  if (!lesson) return;
  byId("suits").value = lesson.suits;
  setText(byId("cards-in-view"), tr("page.decks.in_view", { count: lesson.cards_in_view }));
}

export const showDecks = async () => draw(await get("decks"));

byId("teach").onsubmit = async (event) => {
  event.preventDefault();
  await change({ teach: byId("deck-name").value });
  byId("stop-lesson").focus({ preventScroll: true });
};
byId("stop-lesson").onclick = () => change({ teach: null });
repeatOn("decks", LESSON_MS, showDecks);
