// What each player has of their own: whether they are learning, and a recording of their name.

import { button, byId, fill, post, setText, sleep } from "./common.js";

const SAMPLE_RATE = 22050;
const FULL_SCALE = 32767;
const RECORDING_MS = 3000;
let isRecording = false;

const say = (words) => setText(byId("recording"), words);

/** The browser decodes what it has recorded, so cardref is sent plain samples. */
async function listenFor(name) {
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  try {
    const recorder = new MediaRecorder(microphone);
    const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    recorder.start();
    say(tr("page.record.now", { name }));
    await sleep(RECORDING_MS);
    recorder.stop();
    const sound = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await (await recorded).arrayBuffer());
    return Int16Array.from(sound.getChannelData(0), (sample) => FULL_SCALE * Math.max(-1, Math.min(sample, 1)));
  } finally {
    microphone.getTracks().forEach((track) => track.stop());
  }
}

async function record(name) {
  if (isRecording) return;
  isRecording = true;
  const samples = await listenFor(name).catch(() => say(tr("page.record.no_microphone")));
  isRecording = false;
  if (samples && (await post(`names?${new URLSearchParams({ name })}`, samples, say))) say(tr("page.record.saved", { name }));
}

function playerElement({ name, is_playing, is_learning, is_recorded }) {
  const action = (words, act, key) => button(words, act, { key: `${key} ${name}`, label: `${words}: ${name}` });
  const tick = Object.assign(element("input", ""), { type: "checkbox", checked: is_learning });
  tick.dataset.key = `learning ${name}`;
  tick.onchange = () => post("setup", { learner: name, is_learning: tick.checked });
  const actions = [
    is_playing ? action(tr(is_recorded ? "page.record.again" : "page.record.start"), () => record(name), "record") : "",
    is_playing ? action(tr("page.record.hear"), () => post("names", { hear: name }, say), "hear") : "",
    is_recorded ? action(tr("page.record.delete"), () => post("names", { delete: name }, say), "delete") : "",
  ];
  const who = is_playing ? element("label", "tick", tick, tr("page.teach.is_learning", { name })) : name;
  return element("li", "", element("span", "", who), element("div", "buttons", ...actions));
}

export function drawPlayers({ players }) {
  fill(byId("own-settings"), players, playerElement);
  byId("own-hint").hidden = !players.length;
}
