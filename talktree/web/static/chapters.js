// The chapters at the chosen depth, with their summaries and edits.

import { confirmFirst } from "./dialogs.js";
import { $, action, editInPlace, fill, focusOn, h, icon, latest, refill } from "./dom.js";
import { clock } from "./format.js";
import { go, plays } from "./recording.js";
import { get, send } from "./server.js";
import { emit, on, state } from "./state.js";

let chapters = [];
/** The first line of the chapter that is unfolded, which outlasts edits to it. */
let unfolded = null;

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
  refill($("chapter-list"), listed.map(row));
  emit("chapters", listed);
  markCurrent();
}

async function edit(name, chapter, more) {
  const { talk } = state;
  const listed = await send("POST", path("chapters"), { edit: name, chapter: chapter?.id, ...state.cut, ...more });
  talk.tree = await get(`recordings/${talk.id}/tree`);
  if (talk !== state.talk) return;
  const depth = talk.tree.levels.findIndex(({ length }) => length === listed.length);
  state.cut = depth < 0 || state.cut.count ? { count: listed.length } : { depth };
  $("count").value = listed.length;
  show(listed);
  emit("edited");
}

function playButton(start, line, label) {
  const onclick = () => go({ recording: state.open, lines: [line, line + 1], start }, "chapters");
  const text = start === null ? icon("text") : clock(start);
  return h("button.moment", { onclick, "aria-label": `${plays() ? "Play" : "Show"} ${label}` }, text);
}

function row(chapter, n) {
  const { title, start, lines } = chapter;
  const isOpen = unfolded === lines[0];
  const onclick = () => {
    unfolded = isOpen ? null : lines[0];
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
  get(path(`chapters/${chapter.id}`))
    .then(
      ({ summary, points }) => fill(box, points.length ? h("ul", null, points.map(point)) : summary),
      (error) => fill(box, h("p.problem", null, error.message)),
    )
    .then(() => {
      box.ariaBusy = null;
      box.parentElement?.scrollIntoView({ block: "nearest" });
    });
  return box;
}

function tools(chapter, n, name) {
  const key = (verb) => ({ "data-key": `${verb} ${chapter.lines[0]}` });
  const rename = () => editInPlace(name, "Chapter title", chapter.title, (title) => edit("rename", chapter, { title }));
  const move = () => {
    unfolded = state.line;
    return edit("move", chapter, { line: state.line });
  };
  return h(
    "div.tools",
    null,
    action("chat", "Ask", () => emit("narrow", chapter), { title: "Chat with this chapter alone" }),
    action("edit", "Rename", rename),
    action("split", "Split", () => edit("split", chapter), { ...key("split"), title: "Split it where the topic changes most" }),
    n + 1 < chapters.length && action("merge", "Merge with next", () => edit("merge", chapter), key("merge")),
    action("split", "Split at playhead", () => edit("split", chapter, { line: state.line }), { "data-needs": "inside" }),
    n > 0 && action("flag", "Start at playhead", move, { "data-needs": "near" }),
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
  for (const button of items[open]?.querySelectorAll("[data-needs]") ?? []) button.hidden = !allowed[button.dataset.needs];
}

export function setUpChapters() {
  $("depth").oninput = () => load({ depth: $("depth").valueAsNumber });
  $("count").oninput = () => void ($("count").value && $("count").validity.valid && load({ count: $("count").valueAsNumber }));
  $("count").onblur = () => ($("count").value = chapters.length);
  $("reset").onclick = () =>
    confirmFirst("Undo all chapter edits?", "Every split, merge and new title in this recording will be undone.", "Undo all", () => edit("reset"));
  on("line", markCurrent);
  on("talk", ({ isNew }) => {
    if (!isNew) return load(state.cut);
    [chapters, unfolded] = [[], null];
    fill($("chapter-list"));
    return load({ depth: state.talk.tree.natural });
  });
}
