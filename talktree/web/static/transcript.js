// The transcript. Only the pages near the screen are built, so its length doesn't matter.

import { $, fill, h } from "./dom.js";
import { clock, folded } from "./format.js";
import { moveTo, playLine, seek } from "./player.js";
import { on, state } from "./state.js";

const PARAGRAPH_CHARACTERS = 600;
const PAGE_PARAGRAPHS = 20;
/** Each has its first line, its paragraphs as `[first, stop]`, its element, and whether it is built. */
let pages = [];
let observer;
let following = true;
let marked = [0, 0];
let search = { query: "", hits: [], at: 0, texts: null };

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
  $("lines").scrollTop = isNew ? 0 : top;
  if (!isNew) return;
  [marked, search, $("find").value] = [[0, 0], { query: "", hits: [], at: 0, texts: null }, ""];
  $("found").textContent = "";
  setFollowing(true);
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
  const sentences = talk.lines.slice(first, stop).map(({ text }, n) => [paint(h("span", { "data-line": first + n }, highlighted(text))), " "]);
  return h(
    action ? "div.turn.action" : "div.turn",
    { style: talk.colour(label) },
    h("header", { "data-line": first }, speaker && h("b", { dir: "auto" }, speaker), start !== null && h("time", null, clock(start))),
    h("p", { dir: "auto" }, sentences),
  );
}

function highlighted(text) {
  const plain = search.query && folded(text);
  if (!plain || !plain.includes(search.query)) return text;
  if (plain.length !== text.length) return h("mark", null, text);
  let at = 0;
  const take = (length) => text.slice(at, (at += length));
  return plain.split(search.query).map((part, n) => [n > 0 && h("mark", null, take(search.query.length)), take(part.length)]);
}

function paint(span) {
  const line = Number(span.dataset.line);
  span.classList.toggle("current", line === state.line);
  span.classList.toggle("marked", marked[0] <= line && line < marked[1]);
  span.classList.toggle("hit", line === search.hits[search.at]);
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

function find() {
  search.query = folded($("find").value.trim());
  search.texts ??= state.talk.lines.map(({ text }) => folded(text));
  search.hits = search.query ? search.texts.flatMap((text, line) => (text.includes(search.query) ? [line] : [])) : [];
  for (const page of pages.filter(({ built }) => built)) fill(page.element, page.paragraphs.map(paragraph));
  search.at = 0;
  step(0);
}

function step(by) {
  const { query, hits } = search;
  search.at = hits.length && (search.at + by + hits.length) % hits.length;
  $("found").textContent = hits.length ? `${search.at + 1} of ${hits.length}` : query && "No match";
  repaint();
  if (!hits.length) return;
  setFollowing(false);
  reveal(hits[search.at], true);
}

function onClick(event) {
  const line = event.target.closest("[data-line]")?.dataset.line;
  if (line === undefined || !getSelection().isCollapsed) return;
  marked = [0, 0];
  setFollowing(true);
  playLine(Number(line));
}

function onKey(event) {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!by && event.key !== "Enter") return;
  event.preventDefault();
  const from = (!following && search.hits[search.at]) || state.line;
  setFollowing(true);
  if (!by) return playLine(from ?? 0);
  const line = Math.min(state.talk.lines.length - 1, Math.max(0, (from ?? -1) + by));
  seek(state.talk.places[line]);
  moveTo(line);
}

export function setUpTranscript() {
  const onSight = (entries) => entries.forEach(({ target, isIntersecting }) => (isIntersecting ? build : drop)(pages[target.dataset.page]));
  observer = new IntersectionObserver(onSight, { root: $("lines"), rootMargin: "2000px 0px" });
  $("lines").onclick = onClick;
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
