// Plays a game in the room: by its video, or else by the diagram alone. Races and fouls are slowed.

import { byId } from "./common.js";

const SLOW = 0.3;
const [BEFORE_A_CALL, AFTER_A_CALL, LANDED] = [1, 0.6, 0.25];
const LONGEST_LULL = 2; // in seconds, which the diagram alone waits for the next move

/** `onMove` is told whenever playing has brought the viewer to another moment. */
export function makePlayer(video, onMove) {
  let viewer, room, pathOf, calls;
  let [now, start, stopAt, lastTick, frame] = [0, null, Infinity, 0, null];

  const isCall = ({ mark }) => mark === "foul" || mark === "race";
  const hasPicture = () => start !== null && !video.error && !(now - start >= video.duration);

  /** `from` is the game's time at which the video begins. */
  function showVideo(path, from) {
    start = path ? from : null;
    video.hidden = !path;
    if (path && video.getAttribute("src") !== path) video.src = path;
  }

  function seek(t) {
    now = t;
    if (start !== null) video.currentTime = Math.max(t - start, 0);
  }

  function stop() {
    cancelAnimationFrame(frame);
    frame = null;
    video.pause();
    byId("run").textContent = tr("page.review.play");
  }

  function run(until) {
    stop();
    [stopAt, lastTick, frame] = [until, performance.now(), requestAnimationFrame(tick)];
    byId("run").textContent = tr("page.play.pause");
    if (hasPicture()) video.play().catch(() => {}); // it is interrupted by the next move that is picked
  }

  function tick(time) {
    const speed = calls.some((t) => t - BEFORE_A_CALL <= now && now <= t + AFTER_A_CALL) ? SLOW : 1;
    if (video.playbackRate !== speed) video.playbackRate = speed;
    const next = viewer.moments.find(({ t }) => t > now)?.t ?? now;
    if (hasPicture() && !video.ended) now = video.readyState ? start + video.currentTime : now;
    else now = Math.max(now + (speed * Math.max(time - lastTick, 0)) / 1000, next - LONGEST_LULL);
    lastTick = time;
    if (stopAt === Infinity) follow();
    if (now >= Math.min(stopAt, viewer.moments.at(-1).t + AFTER_A_CALL)) stop();
    else frame = requestAnimationFrame(tick);
  }

  function follow() {
    const index = viewer.moments.findLastIndex(({ t, text }) => t <= now && text);
    if (index <= viewer.current()) return;
    viewer.show(index);
    onMove();
  }

  /** A race or a foul is played at once, in slow motion. */
  function goTo(index) {
    const moment = viewer.moments[index];
    stop();
    if (!moment) return;
    if (room.video_start === null) showVideo(index in room.clips && pathOf(`clips/${index}.mp4`), room.clips[index]);
    const isSlowed = isCall(moment) && start !== null;
    seek(moment.t + (isSlowed ? -BEFORE_A_CALL : LANDED * (start !== null)));
    if (isSlowed) run(moment.t + AFTER_A_CALL);
  }

  function toggle() {
    if (frame !== null || !viewer.moments.length) return stop();
    if (room.video_start === null) showVideo(null);
    if (now >= viewer.moments.at(-1).t) viewer.pick(0);
    run(Infinity);
  }

  function load(...game) {
    [viewer, room, pathOf] = game;
    calls = viewer.moments.filter(isCall).map(({ t }) => t);
    showVideo(room.video_start !== null && pathOf("video.mp4"), room.video_start);
  }

  video.onclick = toggle;
  return { load, goTo, toggle };
}
