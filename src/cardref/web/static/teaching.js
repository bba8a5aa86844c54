// "Teach us": each step of the deal as a picture, and then the rules.

import { ask, byId, fill, isShown, post, redraw, setText, svg } from "./common.js";
import { mayLeaveTheGame, state } from "./game.js";

const GAMES = [...byId("how-to-deal").querySelectorAll("[data-game]")].map(({ dataset }) => [dataset.game, dataset.title]);
const [WIDTH, HEIGHT] = [100, 140];
const MOST_LAYERS = 5;
const LAYER = 4;

const lineElement = (words) => element("li", "", words);

function cardShape(className, attributes) {
  return svg("rect", { class: className, x: -WIDTH / 2, y: -HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 10, ...attributes });
}

function faceShapes(face) {
  const [index, sign] = [...cardElement(face).children].map((part) => part.textContent);
  const ink = "HD".includes(face[1]) ? "red" : "black";
  return [svg("text", { class: ink, y: -6 }, index), svg("text", { class: ink, y: 48 }, sign)];
}

/** A pile has a layer for each card, up to a few. A hand is a fan. */
function spotShape({ x, y, cards, face, is_new, is_held }) {
  const layers = Math.min(cards, MOST_LAYERS);
  const beneath = Array.from({ length: layers - 1 }, (_, n) => layers - 1 - n).map((depth) =>
    cardShape("back", { transform: is_held ? `rotate(${-9 * depth} 0 ${HEIGHT})` : `translate(${LAYER * depth} ${LAYER * depth})` }),
  );
  const top = cardShape(`${face ? "face" : "back"} ${is_new ? "new" : ""}`);
  const marks = face ? faceShapes(face) : cards > 1 ? [svg("text", { class: "count", y: 14 }, `×${cards}`)] : [];
  return svg("g", { transform: `translate(${x * WIDTH} ${y * WIDTH})` }, ...beneath, top, ...marks);
}

export function drawTutorial({ tutorial, camera, paused }) {
  const step = tutorial?.step;
  const isNew = step && byId("tutorial").hidden;
  byId("tutorial").hidden = !step;
  if (isNew) byId("step").focus({ preventScroll: true });
  redraw(byId("step"), step?.number ?? null, () => isShown("play") && scrollTo(0, 0)); // to the new picture
  byId("board").hidden = Boolean(step) && !paused && !camera.is_gone;
  byId("taught").hidden = !tutorial || Boolean(step);
  byId("teach-in-play").hidden = Boolean(tutorial || state.table || camera.is_demo || camera.awaited) || !camera.is_watching;
  if (!tutorial) return;
  fill(byId("taught-rules"), tutorial.rules, lineElement);
  if (!step) return;
  setText(byId("step"), tr("page.teach.step", { game: tutorial.title, number: step.number, steps: step.of }));
  setText(byId("step-words"), step.words);
  setText(byId("step-fault"), step.fault);
  fill(byId("step-rules"), tutorial.rules, lineElement);
  redraw(byId("step-picture"), step.picture, () => byId("step-picture").replaceChildren(...step.picture.map(spotShape)));
}

async function begin() {
  const game = await ask(tr("page.teach.which_game"), GAMES);
  if (!game || !(await mayLeaveTheGame()) || !(await post("tutorial", { game }))) return;
  location.hash = "#play";
}

byId("teach-in-play").onclick = byId("teach-in-setup").onclick = begin;
