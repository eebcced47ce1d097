// The levels of the chapter tree above a lane for each speaker. The whole of it is the seek bar.

import { $, fill, h } from "./dom.js";
import { clock, joined } from "./format.js";
import { seek } from "./player.js";
import { on, state } from "./state.js";

/** A level with more parts than this has no room for gaps. It is drawn only when chosen, in two shades. */
const MOST_PARTS = 120;
const MOST_LANES = 6;
const COLUMNS = 400;
let chapters = [];

const box = (left, right) => h("i", { style: { left: `${left}%`, width: `${right - left}%` } });

function drawLevels() {
  const { talk } = state;
  const shown = chapters.map(({ lines }) => lines[0]);
  const others = talk.tree.levels.filter(({ length }) => length > 1 && length <= MOST_PARTS && length !== shown.length);
  const levels = [...others, shown].filter(({ length }) => length).sort((a, b) => a.length - b.length);
  const row = (starts) => starts.map((line, n) => box(n ? talk.percent(line) : 0, talk.percent(starts[n + 1] ?? talk.lines.length)));
  const chosen = shown.length > MOST_PARTS ? "div.shown.dense" : "div.shown";
  fill($("levels"), levels.map((starts) => h(starts === shown ? chosen : "div", null, row(starts))));
  markChapter();
}

function markChapter() {
  const boxes = [...($("levels").querySelector(".shown")?.children ?? [])];
  const current = chapterAt(state.line);
  boxes.forEach((element, n) => element.classList.toggle("current", chapters[n] === current));
}

const chapterAt = (line) => (line === null ? null : chapters.findLast(({ lines }) => lines[0] <= line));

/** Each column goes to whoever speaks most in it, so that ten hours draw as fast and as clearly as ten minutes. */
function drawLanes() {
  const { talk } = state;
  const speakers = talk.speakers.slice(0, MOST_LANES);
  const lane = new Map(talk.speakers.flatMap((one, n) => [one.label, ...one.merged].map((label) => [label, Math.min(n, MOST_LANES - 1)])));
  const shares = Array.from({ length: COLUMNS }, () => new Float32Array(speakers.length));
  talk.lines.forEach(({ label, end }, n) => {
    const [from, to] = [talk.places[n], end ?? talk.places[n + 1]].map((place) => COLUMNS * talk.share(place));
    for (let column = Math.floor(from); lane.has(label) && column < Math.min(to, COLUMNS); column++) {
      shares[column][lane.get(label)] += Math.min(to, column + 1) - Math.max(from, column);
    }
  });
  const runs = speakers.map(() => []);
  shares.forEach((share, column) => {
    const most = Math.max(...share);
    const mine = most > 0 && runs[share.indexOf(most)];
    if (mine && mine.at(-1)?.[1] >= column - 1) mine.at(-1)[1] = column + 1;
    else if (mine) mine.push([column, column + 1]);
  });
  const isRest = (n) => n === MOST_LANES - 1 && talk.speakers.length > MOST_LANES;
  const row = (one, n) => h(isRest(n) ? "div.rest" : "div", { style: talk.colour(one.label) }, runs[n].map((run) => box(...run.map((column) => (100 * column) / COLUMNS))));
  fill($("lanes"), speakers.length > 1 && speakers.map(row));
}

function describe(place) {
  const line = state.talk.lineAt(place);
  return joined(state.talk.timed && clock(place), state.talk.lines[line].speaker, chapterAt(line)?.title);
}

function peek(event) {
  if (!state.talk) return;
  const { left, width } = $("timeline").getBoundingClientRect();
  const share = Math.min(1, Math.max(0, (event.clientX - left) / width));
  $("peek").textContent = describe(state.talk.start + share * (state.talk.end - state.talk.start));
  $("peek").style.setProperty("--at", `${100 * share}%`);
  $("peek").hidden = false;
}

function showPlace(place) {
  $("playhead").style.left = `${Math.min(100, 100 * state.talk.share(place))}%`;
  $("seek").value = place;
  $("seek").ariaValueText = describe(place);
}

export function setUpTimeline() {
  $("seek").oninput = () => seek($("seek").valueAsNumber);
  $("timeline").onpointermove = peek;
  $("timeline").onpointerleave = () => void ($("peek").hidden = true);
  on("talk", ({ isNew }) => {
    if (isNew) chapters = [];
    Object.assign($("seek"), { min: state.talk.start, max: state.talk.end });
    drawLevels();
    drawLanes();
  });
  on("chapters", (listed) => {
    chapters = listed;
    drawLevels();
  });
  on("line", markChapter);
  on("place", showPlace);
}
