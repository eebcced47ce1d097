// The audio or video, and the current line, which follows it or is chosen by hand.

import { $, fill, h } from "./dom.js";
import { clock, joined } from "./format.js";
import { emit, on, showView, state } from "./state.js";

const SKIP_SECONDS = 10;
/** A browser may land just before the time that it was asked for. */
const SLACK = 0.05;
let media, captions, loaded;
let [stopAt, stopTimer] = [null, null];

const canPlay = () => media.hasAttribute("src") && !media.error;

export function loadMedia(recording) {
  const source = recording?.media ? `${recording.media}?version=${recording.media_version}` : null;
  if (source && source === loaded && !media.error) return;
  const time = source === loaded ? media.currentTime : 0; // After a lost connection, it is tried again from there.
  loaded = source;
  if (source) media.src = source;
  else media.removeAttribute("src");
  media.load();
  media.currentTime = time;
  stopAt = null;
  media.controls = Boolean(recording?.video);
  if (source && "mediaSession" in navigator) navigator.mediaSession.metadata = new MediaMetadata({ title: recording.title });
  setKind(source ? (recording.video ? "video" : "audio") : "none", "This is a transcript alone.");
  showTime();
}

function setKind(kind, why) {
  $("player").dataset.kind = kind;
  $("silent").firstElementChild.textContent = why;
}

/** For a codec that the browser lacks, the server can send the sound alone as MP3. */
function onError() {
  if (media.error.code === MediaError.MEDIA_ERR_NETWORK) return setKind("none", "Its audio or video stopped arriving.");
  if (media.getAttribute("src") !== loaded) return setKind("none", "Its audio or video is missing, or this browser can't play it.");
  const time = media.currentTime;
  media.src = `${loaded}&sound=true`;
  media.currentTime = time;
}

export function play(start, end = null) {
  if (!canPlay()) return;
  media.currentTime = start;
  stopAt = end > start ? { start, end } : null;
  media.play().catch(() => {}); // Another click may interrupt it, and a bad file is reported by `onerror`.
}

export function moveTo(line) {
  state.line = line;
  emit("line");
  showTime();
}

/** Make a line the current one, and play on from it. */
export function playLine(line) {
  if (state.talk.timed) play(state.talk.places[line]);
  moveTo(line);
}

/** Make a line the current one without playing it. `time` is a moment within it. */
export function cue(line, time) {
  if (state.talk.timed && canPlay()) media.currentTime = Math.max(time ?? 0, state.talk.places[line]);
  moveTo(line);
}

/** Go to a place on the timeline, without starting or stopping. */
export function seek(place) {
  stopAt = null;
  if (state.talk.timed && canPlay()) media.currentTime = place;
  moveTo(state.talk.lineAt(place));
}

/** The recording and the second that the visitor is at, if they are anywhere. */
export function playhead() {
  if (canPlay() && media.currentTime) return [state.open, media.currentTime];
  const line = state.talk?.lines[state.line];
  return line && state.talk.timed ? [state.open, line.end ?? state.talk.places[state.line]] : null;
}

function showTime() {
  const { talk, line } = state;
  const total = media.duration || state.recordings.get(state.open)?.duration;
  $("clock").textContent = `${clock(media.currentTime)}${Number.isFinite(total) ? ` / ${clock(total)}` : ""}`;
  $("just-said").hidden = !media.currentTime || !talk?.timed;
  if (talk) emit("place", talk.timed && canPlay() ? media.currentTime : talk.places[line ?? 0]);
}

function onTime() {
  const [{ talk }, time] = [state, media.currentTime];
  clearTimeout(stopTimer);
  if (stopAt && (time < stopAt.start - 1 || time > stopAt.end + 1)) stopAt = null; // The visitor went elsewhere.
  if (stopAt && !media.paused) {
    const left = (stopAt.end - time) / media.playbackRate;
    if (left > SLACK) stopTimer = setTimeout(onTime, left * 1000); // `timeupdate` comes only four times a second.
    else {
      stopAt = null;
      return media.pause();
    }
  }
  const line = talk?.timed && (!media.paused || media.seeking) ? talk.lineAt(time + SLACK) : null;
  if (line !== null && talk.places[line] !== talk.places[state.line]) moveTo(line);
  else showTime();
}

function showCaption() {
  const line = state.talk?.timed && state.talk.lines[state.line];
  fill($("caption"), line && [line.speaker && h("b", { style: state.talk.colour(line.label) }, `${line.speaker} `), line.text]);
  $("now-playing-text").textContent = line ? joined(line.speaker, line.text) : state.recordings.get(state.open)?.title;
  for (const old of [...(captions.cues ?? [])]) captions.removeCue(old);
  if (!line) return;
  const text = `${line.speaker ? `${line.speaker}: ` : ""}${line.text}`.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const start = state.talk.places[state.line];
  captions.addCue(new VTTCue(start, (line.end ?? state.talk.end) + 0.5, text));
}

/** A phone shows a strip with what is playing while its screen is on another pane. */
function showPlaying() {
  $("play").ariaLabel = media.paused ? "Play" : "Pause";
  $("now-playing").hidden = media.paused;
}

export function togglePlay() {
  if (!canPlay()) return;
  if (media.paused) play(media.ended ? 0 : media.currentTime);
  else media.pause();
}

export function setUpPlayer() {
  media = $("media");
  captions = media.addTextTrack("captions", "Transcript");
  captions.mode = "showing";
  media.ontimeupdate = media.onseeking = media.ondurationchange = onTime;
  media.onplay = media.onpause = media.onemptied = showPlaying;
  media.onloadedmetadata = () => media.videoWidth || setKind("audio", "");
  media.onerror = onError;
  $("play").onclick = $("now-pause").onclick = togglePlay;
  $("now-playing-text").onclick = () => showView("recording");
  $("back").onclick = () => void (media.currentTime -= SKIP_SECONDS);
  $("forward").onclick = () => void (media.currentTime += SKIP_SECONDS);
  $("speed").onchange = () => (media.playbackRate = media.defaultPlaybackRate = Number($("speed").value));
  on("line", showCaption);
  on("talk", () => (showCaption(), showTime()));
}
