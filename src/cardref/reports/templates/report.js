function setUp(article) {
  const find = (selector) => article.querySelector(selector);
  const { names, moments } = JSON.parse(find("script").textContent);
  find(".share").onclick = () => saveResult(JSON.parse(find(".share").dataset.result));
  if (!moments.length) return;
  const [slider, log] = [find("input"), find(".log")];
  const told = [...moments.keys()].filter((index) => moments[index].text);
  const lines = new Map();
  const dealt = told[0] ?? 0;
  let current = dealt;

  const draw = (into, index) => drawTable(into, moments[index].rows, { names, ...moments[index] });

  function pick(index) {
    lines.get(current)?.setAttribute("aria-current", false);
    current = index;
    draw(find(".timeline > .table"), index);
    find(".now").textContent = `${moments[index].at} ${moments[index].text}`;
    slider.value = moments[index].t;
    slider.setAttribute("aria-valuetext", moments[index].at);
    const line = lines.get(index);
    line?.setAttribute("aria-current", true);
    if (line) log.scrollTop = line.offsetTop - log.clientHeight / 2 + line.clientHeight / 2;
  }

  function step(way) {
    const next = way > 0 ? told.find((n) => n > current) : told.findLast((n) => n < current);
    pick(next ?? current);
  }

  for (const index of told) {
    const { t, at, text, mark } = moments[index];
    const line = element("button", mark, element("time", "", at), text);
    line.onclick = () => pick(index);
    lines.set(index, line);
    log.append(element("li", "", line));
    if (!mark) continue;
    const tick = element("i", mark);
    tick.style.left = `${(100 * (t - slider.min)) / (slider.max - slider.min)}%`;
    find(".marks").append(tick);
  }
  slider.oninput = () => pick(told.findLast((n) => moments[n].t <= Number(slider.value)) ?? dealt);
  slider.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    step(way);
  };
  for (const button of article.querySelectorAll("[data-step]")) {
    button.onclick = () => step(Number(button.dataset.step));
  }
  for (const button of article.querySelectorAll("[data-moment]")) {
    button.onclick = () => {
      pick(Number(button.dataset.moment));
      find(".timeline").scrollIntoView({ behavior: "smooth" });
    };
  }
  for (const table of article.querySelectorAll("[data-table]")) draw(table, Number(table.dataset.table));
  const firstFoul = moments.findIndex((moment) => moment.mark === "foul");
  pick(firstFoul >= 0 ? firstFoul : dealt);
}

document.querySelectorAll("article").forEach(setUp);
