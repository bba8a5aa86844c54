function setUp(article) {
  const share = article.querySelector(".share");
  share.onclick = () => saveResult(JSON.parse(share.dataset.result));
  const viewer = makeViewer(article);
  for (const table of article.querySelectorAll("[data-table]")) {
    const { marked } = table.dataset;
    viewer.draw(table, Number(table.dataset.table), marked ? { marked: JSON.parse(marked) } : {});
  }
  viewer.pick(viewer.first);
  return viewer;
}

const viewers = new Map([...document.querySelectorAll("article")].map((article) => [article, setUp(article)]));
addEventListener("keydown", (event) => {
  const viewer = viewers.get(event.target.closest("article")) ?? [...viewers.values()][0];
  viewer?.onKey(event);
});
