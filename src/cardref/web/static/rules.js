// The house rules, as presets and as questions.

import { button, byId, fill, redraw } from "./common.js";

const NONE = "none";

function select(key, answers, value, onchange) {
  const known = answers.some(([each]) => String(each) === String(value));
  const options = [...answers, ...(known ? [] : [[value, value]])].map(([each, words]) => new Option(words, each));
  const made = Object.assign(element("select", "", ...options), { value: String(value), onchange });
  made.dataset.key = key;
  return made;
}

const itemsOf = (value) => (value === NONE ? [] : value.split(","));

function severalAnswers({ name, answers, value }, save) {
  const boxes = answers.map(([each]) => {
    const box = Object.assign(element("input", ""), { type: "checkbox", value: each });
    box.checked = itemsOf(value).includes(each);
    box.dataset.key = `${name} ${each}`;
    box.onchange = () => save(boxes.filter(({ checked }) => checked).map((one) => one.value).join(","));
    return box;
  });
  return boxes.map((box, index) => element("label", "tick", box, answers[index][1]));
}

function answerForEach({ name, answers, value }, players, save) {
  const shares = new Map(itemsOf(value).map((item) => item.split(/:(?=\d+$)/)));
  const choices = players.map((player) =>
    select(`${name} ${player}`, answers, shares.get(player) ?? 0, () =>
      save(players.map((each, index) => `${each}:${choices[index].value}`).join(",")),
    ),
  );
  if (!players.length) return [element("span", "faint", tr("page.rules.names_first"))];
  return choices.map((choice, index) => element("label", "tick", players[index], choice));
}

export function questionElement(question, players, change) {
  const { name, words, is_several, is_for_each, answers, value } = question;
  const save = (answer) => change({ rules: { [name]: answer } });
  if (!is_several && !is_for_each) {
    return element("label", "question", words, select(name, answers, value, (event) => save(event.target.value)));
  }
  const parts = is_several ? severalAnswers(question, save) : answerForEach(question, players, save);
  return element("fieldset", "question", element("legend", "", words), ...parts);
}

export function drawRules({ presets, questions, changed_rules, games, game, names }, change) {
  fill(byId("presets"), presets, ([name, words, isChosen]) =>
    Object.assign(button(words, () => change({ preset: name })), { ariaPressed: isChosen }),
  );
  fill(byId("changed-rules"), changed_rules, (words) => element("li", "", words));
  const into = byId("questions");
  redraw(into, [questions, game, names], () => {
    const wereOpen = [...into.children].map((group) => group.open);
    const groups = [[null, tr("page.rules.any_game")], ...games].map(([name, title], index) => {
      const its = questions.filter((each) => (each.game ? each.games.includes(name) : name === null));
      const rows = its.map((question) => questionElement(question, names.filter(Boolean), change));
      const group = element("details", "", element("summary", "", tr("page.rules.about", { game: title })), ...rows);
      // Two games may share a question, and the focus must come back to the one that had it.
      group.querySelectorAll("[data-key]").forEach((control) => (control.dataset.key += ` in ${title}`));
      return Object.assign(group, { open: wereOpen[index] ?? false });
    });
    const which = select("game", [["", tr("page.rules.from_the_deal")], ...games], game ?? "", (event) =>
      change({ game: event.target.value }),
    );
    groups[0].firstChild.after(element("label", "question", tr("page.rules.which_game"), which));
    into.replaceChildren(...groups);
  });
}
