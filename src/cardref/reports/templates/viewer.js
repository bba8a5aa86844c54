
/**
 * Ties a game's diagram, its list of moves and its graph together. `root` holds what parts.html
 * makes. `onPick` is told of each moment that a player chooses, and `onCard` of a tap on a card.
 */
function makeViewer(root, { onPick = () => {}, onCard } = {}) {
  const find = (selector) => root.querySelector(selector);
  const { names, moments, doubts, puzzles } = JSON.parse(find(".viewer script").textContent);
  const [table, now, log] = [find(".board .table"), find(".now"), find(".log")];
  const told = [...moments.keys()].filter((index) => moments[index].text);
  const lines = new Map(told.map((index) => [index, lineElement(index)]));
  let current = told[0] ?? 0;

  function lineElement(index) {
    const { at, text, mark } = moments[index];
    const grade = index in puzzles ? puzzles[index].kind : "";
    const line = element("button", `${mark} ${grade} ${index in doubts ? "doubt" : ""}`, element("time", "", at), text);
    return Object.assign(line, { tabIndex: -1, onclick: () => pick(index) });
  }

  function draw(into, index, changes = {}) {
    if (moments.length) drawTable(into, moments[index].rows, { names, ...moments[index], ...changes });
  }

  /** The graph may come after the rest. */
  function drawCursor() {
    const graph = find(".graph");
    if (!graph) return;
    graph.querySelector(".cursor").setAttribute("d", `M${current} 0V100`);
    const points = (graph.points ??= Object.entries(JSON.parse(graph.dataset.chances)));
    const [, chances] = points.findLast(([index]) => Number(index) <= current) ?? points[0];
    const percentUpTo = (band) => Math.round(100 * chances.slice(0, band).reduce((sum, each) => sum + each, 0));
    graph.querySelectorAll("output").forEach((output, band) => {
      output.ariaLive = "off";
      output.textContent = tr("viewer.chance", { percent: percentUpTo(band + 1) - percentUpTo(band) });
    });
  }

  /** Shows the last moment with words, up to this one. */
  function show(wanted) {
    if (!moments.length) return;
    const [old, hadFocus] = [lines.get(current), log.contains(document.activeElement)];
    if (old) Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
    current = told.findLast((index) => index <= wanted) ?? told[0] ?? 0;
    draw(table, current, { onPick: onCard && ((place, card) => onCard(current, place, card)) });
    now.replaceChildren(element("b", "", moments[current].text), " ", doubts[current] ?? "");
    drawCursor();
    const line = lines.get(current);
    if (!line) return;
    Object.assign(line, { ariaCurrent: true, tabIndex: 0 });
    if (hadFocus) line.focus({ preventScroll: true });
    log.scrollTop = line.offsetTop - log.clientHeight / 2 + line.clientHeight / 2;
  }

  function pick(index) {
    show(index);
    onPick(current);
  }

  const pickFrom = (index) => pick(told.find((each) => each >= index) ?? index);
  const step = (way) => (way > 0 ? pickFrom(current + 1) : pick(current - 1));

  /** The position before a graded move, in which the player taps a card and then a pile. */
  function tryAgain(index) {
    const { question, answers } = puzzles[index];
    pick(index - 1);
    const ask = (words, marked) => {
      now.replaceChildren(element("b", "", words));
      draw(table, index - 1, { marked, turn: puzzles[index].seat, onPick: (place) => tap(place, marked), picksSpaces: true });
    };
    function tap(place, [chosen]) {
      const its = answers.filter((answer) => answer.from === place);
      const made = its.length === 1 ? its[0] : answers.find(({ from, to }) => from === chosen && to === place);
      if (made) ask(made.words, made.is_best ? [made.from, made.to] : []);
      else if (its.length) ask(tr("viewer.which_pile"), [place]);
      else ask(tr("viewer.no_fit"), []);
    }
    ask(question, []);
  }

  function onKey(event) {
    const isTyping = event.target.closest("input, select, textarea, video, dialog");
    const move = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ...(find(".viewer").contains(event.target) && {
        ArrowUp: () => step(-1),
        ArrowDown: () => step(1),
        Home: () => pick(0),
        End: () => pick(moments.length),
      }),
    }[event.key];
    if (!move || isTyping || event.altKey || event.metaKey) return;
    event.preventDefault();
    move();
  }

  root.onclick = ({ target, clientX }) => {
    const { step: way, moment, puzzle } = target.closest("button")?.dataset ?? {};
    const graph = target.closest(".graph svg")?.getBoundingClientRect();
    if (graph) pick(Math.round(((clientX - graph.left) / graph.width) * (moments.length - 1)));
    if (way) step(Number(way));
    if (moment) pickFrom(Number(moment));
    if (puzzle) tryAgain(Number(puzzle));
    if (moment || puzzle) find(".viewer").scrollIntoView({ behavior: "smooth", block: "nearest" });
  };
  log.replaceChildren(...[...lines.values()].map((line) => element("li", "", line)));
  return { names, moments, first: told[0] ?? 0, current: () => current, draw, drawCursor, show, pick, onKey };
}
