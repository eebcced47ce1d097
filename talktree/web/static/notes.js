// The Notes tab: a recording's minutes, with their edits and exports.

import { copy, openDialog } from "./dialogs.js";
import { $, action, fill, h, latest, refill, tool } from "./dom.js";
import { clock, cost } from "./format.js";
import { currentTab, download, go } from "./recording.js";
import { fetchFile, get, orNull, send } from "./server.js";
import { emit, on, state } from "./state.js";
import { isQueued } from "./upgrades.js";

const LISTS = { points: "point", decisions: "decision", actions: "action item", questions: "open question" };
const TEMPLATES = { minutes: "Meeting minutes", email: "Follow-up email", lecture: "Lecture notes", podcast: "Show notes" };

/** The minutes on screen, and whether they must be read again before they are next seen. */
let shown = null;
let stale = true;

const path = (rest = "") => `recordings/${shown.recording}/minutes${rest}`;
const fetchMinutes = latest((id) => orNull(get(`recordings/${id}/minutes`, state.cut)));

async function change(method, rest, body) {
  try {
    await send(method, path(rest), body);
    emit("edited");
  } finally {
    await load();
  }
}

function openEditor(item) {
  const { kind, text = "", owner, due, answer } = item;
  const listed = kind in LISTS;
  fill($("note-owners"), shown.attendees.map((value) => h("option", { value })));
  const values = { kind: listed ? kind : "points", text, owner: owner ?? "", due: due ?? "", answer: answer ?? "" };
  openDialog("note", values, (given) => {
    const task = given.kind === "actions" ? { owner: given.owner, due: given.due } : { owner: "", due: "" };
    const fields = listed ? { kind: given.kind, text: given.text, ...task } : { text: given.text, answer: given.answer };
    return item.id ? change("PATCH", `/items/${item.id}`, fields) : change("POST", "/items", { ...fields, line: item.line });
  });
  [$("note-kind").hidden, $("note-answer").hidden, $("note-task").hidden] = [!listed, !answer, kind !== "actions"];
}

function moment({ lines, start, end = null, quote }) {
  const onclick = () => go({ recording: shown.recording, lines, start, end }, "notes");
  return lines && h("button.moment", { type: "button", onclick, title: quote }, start === null ? "Show" : clock(start));
}

function tickBox({ id, done, text }) {
  const onchange = (event) => change("PATCH", `/items/${id}`, { done: event.target.checked });
  return h("input", { type: "checkbox", checked: done, onchange, "aria-label": `Done: ${text}`, "data-key": `done ${id}` });
}

function row(item, markLikely) {
  const { id, kind, speaker, owner, due, answer } = item;
  return h(
    item.done ? "li.entry.done" : "li.entry",
    null,
    kind === "actions" && tickBox(item),
    h(
      "div.grow",
      { dir: "auto" },
      speaker && h("b", null, `${speaker}: `),
      h("span.words", null, item.text),
      " ",
      owner && owner !== speaker && h("span.tag.owner", { title: "Owner" }, owner),
      due && h("span.tag", { title: "Due" }, due),
      markLikely && item.likely && h("span.tag", null, "likely"),
      item.doubtful && h("span.tag.doubt", null, "not confirmed by the transcript"),
      moment(item),
      answer && h("details", null, h("summary", null, "Answer"), answer),
    ),
    h(
      "span.entry-tools",
      null,
      tool("edit", "Edit this item", () => openEditor(item), { "data-key": `edit ${id}` }),
      tool("trash", "Delete this item", () => change("DELETE", `/items/${id}`)),
    ),
  );
}

function list(items) {
  const mixed = !items.every((item) => item.likely);
  return items.length > 0 && h("ul", null, items.map((item) => row(item, mixed)));
}

function section({ heading, kind, text, items, topics }) {
  // A new item gets the moment that the player is at, once it has been moved.
  const add = () => openEditor({ kind, line: state.line || null });
  const adder = kind in LISTS && action("plus", "Add", add, { "aria-label": `Add ${LISTS[kind]}`, "data-key": `add ${kind}` });
  return h(
    "section",
    { "data-kind": kind },
    heading && h("header", null, h("h3", null, heading), adder),
    text && h("p", { dir: "auto" }, text),
    list(items),
    topics.map((topic) => [h("h4", { dir: "auto" }, topic.title, " ", moment(topic)), list(topic.points)]),
  );
}

/** With no model, `model.js` fills the offer of the built-in one. */
async function offer() {
  const { id, written_by: writer } = state.recordings.get(shown?.recording) ?? {};
  const wanted = id && state.model && !isQueued(id) && (writer !== state.model || !shown.written_by);
  const estimate = wanted && (await orNull(get(`recordings/${id}/estimate`)));
  if (id !== shown?.recording) return;
  $("notes-offer").hidden = !estimate?.calls;
  if (!estimate) return;
  const can = state.model === "builtin" ? "The built-in model can word these." : `${state.model} can write these, in ${cost(estimate)}.`;
  fill($("notes-offer"), can, action("sparkle", "Write them", () => send("POST", "upgrades", { recordings: [id] })));
}

async function load() {
  stale = false;
  const found = state.open && (await fetchMinutes(state.open));
  if (found?.minutes.recording !== state.open) return;
  const isNew = shown?.recording !== state.open;
  if (JSON.stringify(found.minutes) !== JSON.stringify(shown)) {
    shown = found.minutes;
    refill($("notes-body"), shown.sections.map(section), h("p.note", null, shown.notice));
  }
  if (isNew) $("notes-body").scrollTop = 0;
  fill($("notes-template"), found.templates.map((value) => h("option", { value }, TEMPLATES[value] ?? value)));
  $("notes-template").value = shown.template;
  await offer();
}

function refresh() {
  stale = true;
  if (shown && shown.recording !== state.open) fill($("notes-body"), (shown = null));
  return loadIfSeen();
}

const loadIfSeen = () => stale && state.talk && currentTab() === "notes" && load();
const file = (format) => fetchFile(path(`/export/${format}`), state.cut);

export function setUpNotes() {
  on("talk", refresh);
  on("chapters", refresh);
  on("view", loadIfSeen);
  on("changed:model", refresh);
  on("upgrades", () => shown && currentTab() === "notes" && offer());
  $("note").querySelector("[name=kind]").onchange = ({ target }) => ($("note-task").hidden = target.value !== "actions");
  $("notes-template").onchange = ({ target }) => change("PUT", "/template", { template: target.value });
  $("notes-copy").onclick = async () => shown && copy(await (await file("text")).text());
  for (const button of document.getElementsByName("notes-file")) button.onclick = async () => shown && download(await file(button.value));
}
