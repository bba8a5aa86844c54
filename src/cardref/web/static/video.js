// Videos that are dropped on the page: sending them, and following their refereeing.

import { button, byId, fill, get, isStopped, post, repeatOn, roomOf, setText } from "./common.js";

const PROGRESS_MS = 500;
const listeners = [];
/** The requests that are copying a file from this page, by their videos' numbers. */
const copying = new Map();
let games;

export const onVideoDone = (listener) => listeners.push(listener);

export const roomLink = (game, words) => Object.assign(element("a", "", words), { href: roomOf(game) });

export const isBusyWithVideo = async () => Boolean((await get("videos"))?.videos.some((video) => video.is_busy));

export const isCopying = () => copying.size > 0;

async function cancel(number) {
  draw(await post(`videos/${number}/cancel`, {}));
  copying.get(number)?.abort();
}

function videoElement({ number, name, is_busy, games, words, remarks }) {
  const linkWords = (index) => (games.length > 1 ? tr("page.video.report_of", { number: index + 1 }) : tr("page.video.report"));
  const links = games.map((game, index) => roomLink(game, linkWords(index)));
  const about = element("span", "", element("b", "", name), element("p", "", [words, ...remarks].join(" ").trim()), ...links);
  if (!is_busy) return element("li", "", about);
  const stop = button(tr("page.cancel"), () => cancel(number), { key: number, label: tr("page.video.cancel", { name }) });
  return element("li", "", about, stop, Object.assign(element("progress", ""), { ariaLabel: name }));
}

function draw(shown) {
  if (!shown) return;
  setText(byId("largest"), tr("page.video.largest", { most: shown.largest / 1e9 }));
  fill(byId("videos"), shown.videos.map(({ share, ...video }) => video), videoElement);
  shown.videos.forEach(({ share }, index) => byId("videos").children[index].querySelector("progress")?.setAttribute("value", share));
  const before = games;
  games = JSON.stringify(shown.videos.flatMap((video) => video.games));
  if (games !== before) listeners.forEach((listener) => listener());
}

async function send(files) {
  if (isStopped() || !files.length) return;
  location.hash = "#history";
  byId("video-refusal").textContent = "";
  const say = (words) => words && byId("video-refusal").append(`${words} `);
  for (const file of files) {
    const video = await post("videos", { name: file.name, size: file.size, modified: file.lastModified / 1000 }, say);
    if (!video) continue;
    byId("drop").scrollIntoView({ block: "nearest" });
    const request = new AbortController();
    copying.set(video.number, request);
    // The referee says what became of it. One at a time leaves the page its other connections.
    await fetch(`videos/${video.number}`, { method: "POST", body: file, signal: request.signal }).catch(() => null);
    copying.delete(video.number);
  }
}

byId("choose-video").onclick = () => byId("video-file").click();
byId("video-file").onchange = ({ target }) => {
  send([...target.files]);
  target.value = "";
};
addEventListener("beforeunload", (event) => copying.size && event.preventDefault());
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  send([...event.dataTransfer.files]);
});
repeatOn("history", PROGRESS_MS, async () => draw(await get("videos")));
