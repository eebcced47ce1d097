// The transcript. Only the pages near the screen are built, so its length doesn't matter.

import { editLine } from "./correcting.js";
import { $, fill, h, tool } from "./dom.js";
import { Finder } from "./phrase_search.js";
import { clock } from "./format.js";
import { moveTo, playLine, seek } from "./player.js";
import { on, state } from "./state.js";

const PARAGRAPH_CHARACTERS = 600;
const PAGE_PARAGRAPHS = 20;
/** Each has its first line, its paragraphs as `[first, stop]`, its element, and whether it is built. */
let pages = [];
let observer;
let following = true;
let marked = [0, 0];
/** What `Finder.find` gave, with the number of the current hit. */
let search = { hits: [], marks: new Map(), at: 0 };
let finder = null;

function paragraphs(lines) {
  const found = [];
  let size = 0;
  lines.forEach((line, n) => {
    const before = lines[n - 1];
    if (!before || before.speaker !== line.speaker || before.action || line.action || size > PARAGRAPH_CHARACTERS) {
      found.push([n, n]);
      size = 0;
    }
    found.at(-1)[1]++;
    size += line.text.length;
  });
  return found;
}

function layOut({ isNew }) {
  const { lines } = state.talk;
  const [all, top] = [paragraphs(lines), $("lines").scrollTop];
  if (isNew) [marked, $("find").value] = [[0, 0], ""];
  finder = null;
  findAll(isNew ? 0 : search.at);
  const wasBuilt = pages.map(({ built }) => built && !isNew);
  const heights = isNew ? [] : pages.map(({ element }) => element.offsetHeight);
  observer.disconnect();
  pages = Array.from({ length: Math.ceil(all.length / PAGE_PARAGRAPHS) }, (_, n) => {
    const mine = all.slice(n * PAGE_PARAGRAPHS, (n + 1) * PAGE_PARAGRAPHS);
    const characters = lines.slice(mine[0][0], mine.at(-1)[1]).reduce((sum, { text }) => sum + text.length, 0);
    const element = h("div", { "data-page": n, style: { height: `${heights[n] || mine.length * 48 + characters * 0.4}px` } });
    observer.observe(element);
    return { first: mine[0][0], paragraphs: mine, element, built: false };
  });
  fill($("lines"), pages.map(({ element }) => element));
  pages.filter((_, n) => wasBuilt[n]).forEach(build);
  $("lines").scrollTop = isNew ? 0 : top;
  if (isNew) setFollowing(true);
}

function build(page) {
  if (!page || page.built) return;
  page.built = true;
  page.element.style.height = "";
  fill(page.element, page.paragraphs.map(paragraph));
}

function drop(page) {
  if (!page?.built || !page.element.offsetHeight) return;
  page.built = false;
  page.element.style.height = `${page.element.getBoundingClientRect().height}px`;
  fill(page.element);
}

function paragraph([first, stop]) {
  const { talk } = state;
  const { speaker, label, start, action } = talk.lines[first];
  const sentences = talk.lines.slice(first, stop).map(({ text }, n) => [paint(h("span", { "data-line": first + n }, highlighted(text, first + n))), " "]);
  // The keyboard has E for this, so the button is no stop for Tab.
  const edit = tool("edit", "Edit a line of this turn", () => editLine(first < state.line && state.line < stop ? state.line : first), { tabindex: -1 });
  return h(
    action ? "div.turn.action" : "div.turn",
    { style: talk.colour(label) },
    h("header", { "data-line": first }, speaker && h("b", { dir: "auto" }, speaker), start !== null && h("time", null, clock(start)), !action && edit),
    h("p", { dir: "auto" }, sentences),
  );
}

function highlighted(text, line) {
  let at = 0;
  const upTo = (place) => text.slice(at, (at = place));
  return [(search.marks.get(line) ?? []).map(([from, to]) => [upTo(from), h("mark", null, upTo(to))]), upTo(text.length)];
}

function paint(span) {
  const line = Number(span.dataset.line);
  span.classList.toggle("current", line === state.line);
  span.classList.toggle("marked", marked[0] <= line && line < marked[1]);
  span.classList.toggle("hit", search.hits[search.at]?.[0] <= line && line < search.hits[search.at][1]);
  return span;
}

const repaint = () => $("lines").querySelectorAll("span").forEach(paint);

/** Scroll to a line. Unless `always`, one that is well in sight stays where it is. */
function reveal(line, always) {
  if (line === null || !$("lines").offsetHeight) return;
  const n = pages.findLastIndex(({ first }) => first <= line);
  [n - 1, n, n + 1].forEach((near) => build(pages[near]));
  const span = $("lines").querySelector(`span[data-line="${line}"]`);
  if (!span) return;
  const [place, frame] = [span.getBoundingClientRect(), $("lines").getBoundingClientRect()];
  if (always || place.top < frame.top || place.bottom > frame.bottom - 40) $("lines").scrollTop += place.top - frame.top - frame.height / 4;
}

function setFollowing(value) {
  following = value;
  $("follow").hidden = value || $("media").paused;
}

function findAll(at) {
  const query = $("find").value.trim();
  const found = query ? (finder ??= new Finder(state.talk.lines)).find(query) : { hits: [], marks: new Map() };
  search = { ...found, at: at < found.hits.length ? at : 0 };
  showCount();
}

function showCount() {
  const { hits, at } = search;
  $("found").textContent = hits.length ? `${at + 1} of ${hits.length}` : $("find").value.trim() && "No match";
}

function find() {
  findAll(0);
  for (const page of pages.filter(({ built }) => built)) fill(page.element, page.paragraphs.map(paragraph));
  step(0);
}

function step(by) {
  const { hits } = search;
  search.at = hits.length && (search.at + by + hits.length) % hits.length;
  showCount();
  repaint();
  if (!hits.length) return;
  setFollowing(false);
  reveal(hits[search.at][0], true);
}

function onClick(event) {
  const line = event.target.closest("[data-line]")?.dataset.line;
  if (line === undefined || event.target.closest("button") || !getSelection().isCollapsed) return;
  marked = [0, 0];
  setFollowing(true);
  playLine(Number(line));
}

function onKey(event) {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const edits = ["e", "F2"].includes(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!by && !edits && event.key !== "Enter") return;
  event.preventDefault();
  const from = Math.min((following ? null : search.hits[search.at]?.[0]) ?? state.line ?? -1, state.talk.lines.length - 1);
  if (edits) return editLine(Math.max(from, 0));
  setFollowing(true);
  if (!by) return playLine(Math.max(from, 0));
  const line = Math.min(state.talk.lines.length - 1, Math.max(0, from + by));
  seek(state.talk.places[line]);
  moveTo(line);
}

export function setUpTranscript() {
  const onSight = (entries) => entries.forEach(({ target, isIntersecting }) => (isIntersecting ? build : drop)(pages[target.dataset.page]));
  observer = new IntersectionObserver(onSight, { root: $("lines"), rootMargin: "2000px 0px" });
  $("lines").onclick = onClick;
  $("lines").ondblclick = (event) => {
    const line = event.target.closest("span[data-line]")?.dataset.line;
    if (line === undefined) return;
    $("media").pause(); // Its first click has started it.
    editLine(Number(line));
  };
  $("lines").onkeydown = onKey;
  for (const name of ["wheel", "touchmove"]) $("lines").addEventListener(name, () => setFollowing(false), { passive: true });
  $("lines").onpointerdown = (event) => void (event.target === $("lines") && setFollowing(false)); // Its scroll bar.
  $("follow").onclick = () => (setFollowing(true), reveal(state.line, true));
  $("seek").addEventListener("input", () => (setFollowing(true), reveal(state.line)));
  $("find").oninput = find;
  $("find").onkeydown = (event) => void (event.key === "Enter" && step(event.shiftKey ? -1 : 1));
  $("find-previous").onclick = () => step(-1);
  $("find-next").onclick = () => step(1);
  on("talk", layOut);
  on("view", () => state.talk && following && reveal(state.line));
  on("line", () => {
    repaint();
    setFollowing(following);
    if (following) reveal(state.line);
  });
  on("marked", (lines) => {
    marked = lines;
    repaint();
    setFollowing(true);
    reveal(lines[0], true);
  });
}
