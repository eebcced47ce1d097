// The chapters at the chosen depth, with their summaries and edits.

import { clipButton } from "./clips.js";
import { confirmFirst } from "./dialogs.js";
import { $, action, fill, focusOn, h, icon, latest } from "./dom.js";
import { afterEdit } from "./editing.js";
import { clock } from "./format.js";
import { editInPlace, focusNear, redraw } from "./inline_edit.js";
import { go, plays } from "./recording.js";
import { get, send } from "./server.js";
import { emit, on, state } from "./state.js";

let chapters = [];
/** The first line of the chapter that is unfolded, which outlasts edits to it. */
let unfolded = null;
/** Its summary as it last came, which is shown while it is read again. */
let lastSummary = {};
/** The cut that was shown with so many steps of history, so that undo shows it again. */
const cutsByStep = new Map();
/** As last known: the steps of history, the number of chapters at each depth, and that of the natural ones. */
let known = { steps: 0, counts: [], natural: 0 };

const path = (rest) => `recordings/${state.talk.id}/${rest}`;
const fetchChapters = latest(() => get(path("chapters"), state.cut));
const holds = ({ lines }, line) => line !== null && lines[0] <= line && line < lines[1];

async function load(cut) {
  const { id } = state.talk;
  state.cut = cut;
  const listed = await fetchChapters();
  if (listed && state.talk?.id === id) show(listed);
}

function show(listed) {
  chapters = listed;
  const gaps = state.talk.tree.levels.map(({ length }) => Math.abs(Math.log(length / listed.length)));
  $("depth").max = gaps.length - 1;
  $("depth").value = state.cut.depth ?? gaps.indexOf(Math.min(...gaps));
  $("depth").ariaValueText = `${listed.length} chapters`;
  if (document.activeElement !== $("count") || !state.cut.count) $("count").value = listed.length;
  redraw($("chapter-list"), () => {
    queueMicrotask(markCurrent);
    return chapters.map(row);
  });
  emit("chapters", listed);
}

async function edit(name, chapter, more) {
  const [{ id }, { cut }, { steps }] = [state.talk, state, known];
  const listed = await send("POST", path("chapters"), { edit: name, chapter: chapter?.id, ...cut, ...more });
  if (state.talk?.id !== id) return;
  const keepsDepth = name !== "reset" && (cut.depth > 0 || (cut.depth === 0 && listed.length === 1));
  state.cut = keepsDepth ? cut : { count: listed.length };
  cutsByStep.set(steps, cut).set(steps + 1, state.cut);
  known = { steps: steps + 1, counts: [], natural: 0 };
  if (name === "move") unfolded = more.line;
  $("count").value = listed.length;
  show(listed);
  if (name === "move") focusNear($("chapter-list"), `title ${unfolded}`);
  await afterEdit();
}

/** After an undo, or an edit elsewhere, a count that stood for the natural chapters still does. */
function cutFor(now) {
  if (String(known.counts) === String(now.counts)) return state.cut;
  return cutsByStep.get(now.steps) ?? (state.cut.count === known.natural ? { count: now.natural } : state.cut);
}

function playButton(start, line, label) {
  const onclick = () => go({ recording: state.open, lines: [line, line + 1], start }, "chapters");
  const text = start === null ? icon("text") : clock(start);
  return h("button.moment", { onclick, "aria-label": `${plays() ? "Play" : "Show"} ${label}`, "data-key": `play ${line}` }, text);
}

function row(chapter, n) {
  const { title, start, lines } = chapter;
  const isOpen = unfolded === lines[0];
  const onclick = () => {
    if ($("chapter-list").querySelector("input.inline")) return; // A title is still being saved, or has failed to.
    [unfolded, lastSummary] = [isOpen ? null : lines[0], {}];
    for (const old of new Set([$("chapter-list").querySelector(".unfolded"), item].filter(Boolean))) {
      const at = [...$("chapter-list").children].indexOf(old);
      old.replaceWith(row(chapters[at], at));
    }
    markCurrent();
    focusOn($("chapter-list"), `title ${lines[0]}`);
  };
  const name = h("button.title", { onclick, dir: "auto", "aria-expanded": String(isOpen), "data-key": `title ${lines[0]}` }, h("span", null, title), icon("down"));
  const item = h(
    isOpen ? "li.chapter.unfolded" : "li.chapter",
    null,
    h("div.head", null, playButton(start, lines[0], title), name),
    isOpen && [summary(chapter), tools(chapter, n, name)],
  );
  return item;
}

function summary(chapter) {
  const box = h("div.summary", { "aria-busy": "true", dir: "auto" }, "Summarising");
  const point = ({ text, start, line }) => h("li", null, `${text} `, playButton(start, line, "this point"));
  const draw = ({ summary, points }) => {
    redraw(box, () => (points.length ? h("ul", null, points.map(point)) : summary));
    box.ariaBusy = null;
  };
  const isKnown = lastSummary.id === chapter.id;
  if (isKnown) draw(lastSummary);
  get(path(`chapters/${chapter.id}`))
    .then(
      (found) => draw((lastSummary = found)),
      (error) => draw({ points: [], summary: h("p.problem", null, error.message) }),
    )
    .then(() => isKnown || box.parentElement?.scrollIntoView({ block: "nearest" }));
  return box;
}

function tools(chapter, n, name) {
  const key = (verb, more) => ({ "data-key": `${verb} ${chapter.lines[0]}`, ...more });
  // The list isn't redrawn while a title is typed, and the chapter's id may change meanwhile.
  const current = () => chapters.find(({ lines }) => lines[0] === chapter.lines[0]) ?? chapter;
  const rename = () => editInPlace(name, "Chapter title", chapter.title, (title) => edit("rename", current(), { title }));
  return h(
    "div.tools",
    null,
    action("chat", "Ask", () => emit("narrow", chapter), key("ask", { title: "Chat with this chapter alone" })),
    action("edit", "Rename", rename, key("rename")),
    action("split", "Split", () => edit("split", chapter), key("split", { title: "Split it where the topic changes most" })),
    n + 1 < chapters.length && action("merge", "Merge with next", () => edit("merge", chapter), key("merge")),
    action("split", "Split at playhead", () => edit("split", chapter, { line: state.line }), key("cut", { "data-needs": "inside" })),
    n > 0 && action("flag", "Start at playhead", () => edit("move", chapter, { line: state.line }), key("move", { "data-needs": "near" })),
    action("link", "Copy link", () => emit("copy-link", { chapter: chapter.id }), key("link")),
    clipButton(state.open, chapter.start, chapter.end),
  );
}

/** Mark the chapter that is playing, and offer the edits that the playhead allows. */
function markCurrent() {
  const items = $("chapter-list").children;
  const current = chapters.findIndex((chapter) => holds(chapter, state.line));
  $("chapter-list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  items[current]?.setAttribute("aria-current", "true");
  const open = chapters.findIndex(({ lines }) => lines[0] === unfolded);
  const isWithin = current >= 0 && state.line > chapters[current].lines[0];
  const allowed = { inside: isWithin && current === open, near: isWithin && [open - 1, open].includes(current) };
  for (const button of items[open]?.querySelectorAll("[data-needs]") ?? []) {
    if (!allowed[button.dataset.needs] && button === document.activeElement) focusOn(items[open], `title ${unfolded}`);
    button.hidden = !allowed[button.dataset.needs];
  }
}

export function setUpChapters() {
  const choose = (cut) => (cutsByStep.clear(), load(cut));
  $("depth").oninput = () => choose({ depth: $("depth").valueAsNumber });
  $("count").oninput = () => void ($("count").value && $("count").validity.valid && choose({ count: $("count").valueAsNumber }));
  $("count").onblur = () => ($("count").value = chapters.length);
  $("reset").onclick = () =>
    confirmFirst("Reset the chapters?", "Every split, merge and new title in this recording will be taken back. You can undo that.", "Reset", () => edit("reset"));
  on("line", markCurrent);
  on("show-chapter", async ({ cut, line }) => {
    unfolded = line;
    await load(cut);
    $("chapter-list").querySelector(".unfolded")?.scrollIntoView({ block: "nearest" });
  });
  on("talk", ({ isNew }) => {
    const { levels, natural, history } = state.talk.tree;
    const now = { steps: history.undo.length, counts: levels.map(({ length }) => length), natural: levels[natural].length };
    const cut = isNew ? (state.wantedCut ?? { depth: natural }) : cutFor(now);
    known = now;
    if (isNew) {
      [chapters, unfolded, lastSummary, state.wantedCut] = [[], null, {}, null];
      cutsByStep.clear();
      fill($("chapter-list"));
    }
    return load(cut);
  });
}
