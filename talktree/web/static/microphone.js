// Record from the microphone. What is heard is kept in the browser until it has been added, so a crash loses nothing.

import { addFiles } from "./adding.js";
import { toast } from "./dialogs.js";
import { $, action, h } from "./dom.js";
import { clock } from "./format.js";
import { showView } from "./state.js";

const KINDS = { "audio/webm": "webm", "audio/mp4": "m4a", "audio/ogg": "ogg" };
const REFUSALS = {
  NotAllowedError: "The browser refused the microphone. Allow it for this page, and try again.",
  NotFoundError: "No microphone was found. Connect one, and try again.",
};
const [CACHE, PIECE_MS] = ["talktree-recording ", 2000];
let busy = false;

function fileName(kind) {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  return `Recording ${local.slice(0, 10)} ${local.slice(11, 19).replaceAll(":", ".")}.${KINDS[kind]}`;
}

async function add(name, pieces) {
  if (await addFiles([[name, new File(pieces, name)]])) await caches.delete(CACHE + name);
  else offer(name, pieces);
}

/** A card for a recording that hasn't reached the library. */
function offer(name, pieces) {
  const link = h("a.link", { href: URL.createObjectURL(new Blob(pieces)), download: name }, "Download");
  const then = (act) => () => (card.remove(), act());
  const buttons = [action(null, "Add it", then(() => add(name, pieces))), link, action(null, "Discard", then(() => caches.delete(CACHE + name)))];
  const card = h("li.job.sound", null, h("b", null, name), h("small", null, "This recording wasn't added."), h("div.row", null, buttons));
  $("jobs").append(card);
}

export async function offerLeftRecordings() {
  if (!isSecureContext) return;
  const inUse = (await navigator.locks.query()).held.map(({ name }) => name); // Another tab may be recording.
  for (const key of (await caches.keys()).filter((key) => key.startsWith(CACHE) && !inUse.includes(key))) {
    const pieces = await Promise.all((await (await caches.open(key)).matchAll()).map((piece) => piece.blob()));
    if (pieces.length) offer(key.slice(CACHE.length), pieces);
    else await caches.delete(key);
  }
}

/** Shows the time and the level, and returns what takes the card away. */
function showRecorder(recorder, discard) {
  const [time, level] = [h("b", null, "Recording"), h("meter", { "aria-label": "Level" })];
  const pause = action(null, "Pause", () => {
    recorder.state === "paused" ? recorder.resume() : recorder.pause();
    pause.textContent = recorder.state === "paused" ? "Go on" : "Pause";
  });
  const stop = h("button.button.primary", { onclick: () => recorder.stop() }, "Stop and add");
  const card = h("li.job.sound", { id: "recorder" }, time, level, h("div.row", null, stop, pause, action(null, "Discard", discard)));
  const context = new AudioContext();
  const analyser = context.createMediaStreamSource(recorder.stream).connect(context.createAnalyser());
  const samples = new Float32Array(analyser.fftSize);
  let [seconds, last] = [0, performance.now()];
  const timer = setInterval(() => {
    if (recorder.state === "recording") seconds += (performance.now() - last) / 1000;
    last = performance.now();
    analyser.getFloatTimeDomainData(samples);
    level.value = Math.sqrt(Math.max(0, ...samples));
    time.textContent = `${recorder.state === "paused" ? "Paused" : "Recording"} ${clock(seconds)}`;
  }, 100);
  $("jobs").append(card);
  showView("library");
  stop.focus();
  return () => (clearInterval(timer), context.close(), card.remove());
}

/** Resolves with the pieces once the visitor stops, or the microphone is unplugged. */
async function capture(recorder, name) {
  const [pieces, cache] = [[], await caches.open(CACHE + name)];
  const warn = (event) => event.preventDefault();
  let wanted = true;
  const hide = showRecorder(recorder, () => confirm("Discard this recording?") && ((wanted = false), recorder.stop()));
  recorder.ondataavailable = ({ data }) => cache.put(`piece-${pieces.push(data)}`, new Response(data));
  addEventListener("beforeunload", warn);
  recorder.start(PIECE_MS);
  await new Promise((resolve) => (recorder.onstop = resolve));
  removeEventListener("beforeunload", warn);
  hide();
  for (const track of recorder.stream.getTracks()) track.stop();
  return wanted ? pieces : [];
}

export async function record() {
  if (busy) return showView("library");
  if (!navigator.mediaDevices) return toast("Browsers allow the microphone only on localhost or over HTTPS.", 8);
  let stream;
  busy = true;
  try {
    // Echo cancelling would erase the other side of a call that comes from the loudspeaker.
    stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: false, noiseSuppression: false } });
  } catch (error) {
    busy = false;
    return toast(REFUSALS[error.name] ?? "The microphone can't be used. Close other programs that use it.", 8);
  }
  const mimeType = Object.keys(KINDS).find((kind) => MediaRecorder.isTypeSupported(kind));
  const name = fileName(mimeType);
  await navigator.locks.request(CACHE + name, async () => {
    const recorder = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: 64_000 });
    const pieces = await capture(recorder, name).finally(() => (busy = false));
    await (pieces.length ? add(name, pieces) : caches.delete(CACHE + name));
  });
}
