// A video that is dropped on the page: sending it, and following its refereeing.

import { byId, get, isStopped, post, roomOf, setText, sleep, tell } from "./common.js";

const HTTP_OK = 200;

const PROGRESS_MS = 500;
const listeners = [];
let sending = null;
let isFollowing = false;

export const onVideoDone = (listener) => listeners.push(listener);

export const roomLink = (game, words) => Object.assign(element("a", "", words), { href: roomOf(game) });

/** With no `share`, nothing is under way. */
function show(words, share = null) {
  byId("progress").hidden = byId("cancel-video").hidden = share === null;
  byId("choose-video").hidden = share !== null;
  byId("progress").value = share ?? 0;
  setText(byId("video-status"), words);
}

/** Whether a video is being copied from this page, or refereed. */
export const isBusyWithVideo = async () => Boolean(sending || (await get("videos"))?.is_busy);

export async function followVideo() {
  if (isFollowing || sending) return;
  isFollowing = true;
  let progress;
  while ((progress = await get("videos"))?.is_busy) {
    show(tr("page.video.refereeing"), progress.share);
    await sleep(PROGRESS_MS);
  }
  isFollowing = false;
  if (!progress) return;
  const { games, remarks, largest } = progress;
  byId("largest").textContent = tr("page.video.largest", { most: largest / 1e9 });
  show([games.length ? tr("page.video.done") : "", ...remarks].join(" ").trim());
  const words = (index) => (games.length > 1 ? tr("page.video.report_of", { number: index + 1 }) : tr("page.video.report"));
  byId("video-status").append(...games.map((game, index) => roomLink(game, words(index))));
  if (games.length) listeners.forEach((listener) => listener());
}

async function send(file) {
  const progress = file && !isStopped() && (await get("videos"));
  if (!progress) return;
  location.hash = "#history";
  if (sending || progress.is_busy) return tell(tr("page.video.wait"));
  if (file.size > progress.largest) return tell(tr("page.video.too_large", { most: progress.largest / 1e9 }));
  const request = (sending = new XMLHttpRequest()); // `fetch` tells no progress
  request.open("POST", `videos?${new URLSearchParams({ name: file.name, modified: Math.floor(file.lastModified / 1000) })}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => show(tr("page.video.copying"), loaded / total);
  request.onloadend = () => {
    sending = null;
    if (request.status === HTTP_OK) followVideo();
    else show(request.response?.error ?? tr("page.video.not_copied"));
  };
  show(tr("page.video.copying"), 0);
  request.send(file);
}

byId("choose-video").onclick = () => byId("video-file").click();
byId("video-file").onchange = ({ target }) => {
  send(target.files[0]);
  target.value = "";
};
byId("cancel-video").onclick = () => (sending ? sending.abort() : post("videos/cancel", {}));
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  send(event.dataTransfer.files[0]);
});
