// The list of recordings: choosing what to chat with, and editing or removing one.

import { ask } from "./chat.js";
import { confirmFirst, openDialog, toast } from "./dialogs.js";
import { $, action, fill, focusOn, h, icon, refill, tool } from "./dom.js";
import { byDate, search, speakersNamed } from "./finding.js";
import { cost, counted, facts, joined } from "./format.js";
import { openRecording } from "./recording.js";
import { get, send } from "./server.js";
import { emit, loadLibrary, on, scopeOf, setScope, showView, state } from "./state.js";

const PAGE = 60;
/** A collection shows so many of its latest recordings at first, so that those below it stay in reach. */
const PREVIEW = 5;
/** How many rows each list shows, by its key, once the visitor has asked for more. */
const shown = new Map();

export function choose(id) {
  setScope(scopeOf([id]));
  return openRecording(id);
}

function chatWith(scope) {
  setScope(scope);
  showView("chat");
}

function toggle(id) {
  const chosen = new Set(state.scope.recordings);
  if (!chosen.delete(id)) chosen.add(id);
  setScope(scopeOf([...chosen]));
}

function row(recording, query) {
  const { id, title, media, video } = recording;
  const chosen = state.scope.recordings?.includes(id);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return toggle(id);
    showView("chat");
    return choose(id);
  };
  const about = joined(query && speakersNamed(recording, query).join(", "), facts(recording), query && recording.collection);
  const tick = { type: "checkbox", checked: chosen, "aria-label": `Include ${title}`, title: "Include in the chat" };
  return h(
    "li.item",
    { "aria-current": chosen },
    h("label.kind", null, icon(media ? (video ? "video" : "wave") : "text"), h("input", { ...tick, "data-key": `tick ${id}`, onchange: () => toggle(id) })),
    h("button.name", { onclick, title, "data-key": id }, h("span", { dir: "auto" }, title), h("small", null, about)),
    tool("edit", `Edit ${title}`, () => editDetails(id), { "data-key": `edit ${id}` }),
  );
}

function heading(picture, name, count, scope) {
  const current = !state.scope.recordings && state.scope.collection === scope.collection;
  const attributes = { "aria-current": current, "data-key": `group ${scope.collection}`, onclick: () => chatWith(scope) };
  return h("button.group", attributes, icon(picture), h("span", { dir: "auto" }, name), h("small", null, String(count)));
}

/** The first `most` rows, and any chosen ones beyond them. */
function list(key, recordings, most, query) {
  const count = shown.get(key) ?? most;
  const visible = recordings.filter(({ id }, n) => n < count || (!query && state.scope.recordings?.includes(id)));
  const more = () => {
    shown.set(key, count + PAGE);
    render();
    focusOn($("shelf"), recordings[count].id);
  };
  const hidden = recordings.length - visible.length;
  return [h("ul", null, visible.map((recording) => row(recording, query))), hidden > 0 && action(null, `Show more (${hidden})`, more, { "data-key": `more ${key}` })];
}

function everything(recordings) {
  const groups = Map.groupBy(byDate(recordings), ({ collection }) => collection || "");
  const names = [...groups.keys()].filter(Boolean).sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  const collection = (name) => {
    const most = groups.size === 1 || name === state.scope.collection ? PAGE : PREVIEW;
    return h("section", null, heading("folder", name, groups.get(name).length, { collection: name }), list(`in ${name}`, groups.get(name), most));
  };
  return [
    recordings.length ? heading("library", "All recordings", recordings.length, {}) : h("p.note", null, "What you add will be listed here."),
    names.map(collection),
    groups.has("") && h("section", null, names.length > 0 && h("h3", null, "In no collection"), list("loose", groups.get(""), PAGE)),
  ];
}

function results(recordings, query) {
  const found = search(recordings, query);
  const note = h("p.note", { role: "status" }, found.length ? `${found.length} found` : "No recording has that title, speaker or date.");
  const askAll = () => {
    setScope({});
    ask(`What is said about ${query}?`);
  };
  return [note, h("section", null, list("found", found, PAGE, query)), action("chat", "Search what was said", askAll)];
}

function render() {
  const [recordings, query] = [[...state.recordings.values()], $("filter").value.trim()];
  const several = state.scope.recordings?.length > 1 && state.scope.recordings;
  refill(
    $("shelf"),
    several && h("p.chosen", null, `${several.length} chosen`, action("folder", "Put in a collection", () => collect(several))),
    query ? results(recordings, query) : everything(recordings),
  );
}

function collect(ids) {
  openDialog("collect", {}, async ({ collection }) => {
    for (const id of ids) await send("PATCH", `recordings/${id}`, { collection });
    await loadLibrary();
    setScope({ collection: state.recordings.get(ids[0]).collection ?? undefined });
  });
}

function editDetails(id) {
  const { title, date, collection, url } = state.recordings.get(id);
  const before = { title, date, collection, url };
  $("details").toggleAttribute("data-is-open", id === state.open);
  openDialog("details", before, async (after) => {
    const changed = Object.entries(after).filter(([name, value]) => value !== (before[name] ?? ""));
    await send("PATCH", `recordings/${id}`, Object.fromEntries(changed));
    await loadLibrary();
  });
  $("remove").onclick = () => confirmRemoval(id, title);
  return offerUpgrade(state.recordings.get(id));
}

async function confirmRemoval(id, title) {
  const turns = await get(`recordings/${id}/turns`);
  $("details").close();
  const chats = turns ? ` So will ${counted(turns, "chat turn")} that drew on it, in anyone's chats.` : "";
  const text = `“${title}” will be removed with its chapters, names and edits.${chats} Your own files stay where they are.`;
  confirmFirst("Remove this recording?", text, "Remove", async () => {
    const removal = await send("DELETE", `recordings/${id}`);
    if (removal?.erased === false) toast("Removed. Another program is reading the library, so its words are wiped from the disk once that ends.", 8);
    await loadLibrary();
  });
}

async function offerUpgrade({ id, title, written_by }) {
  $("improve").hidden = true;
  if (!state.model || written_by === state.model) return;
  const estimate = await get(`recordings/${id}/estimate`);
  $("improve").firstElementChild.textContent = `${state.model} can rewrite its summaries and names, in ${cost(estimate)}.`;
  $("improve").lastElementChild.onclick = () => {
    $("details").close();
    emit("upgrade", { name: title, recordings: [id] });
  };
  $("improve").hidden = false;
}

export function setUpLibrary() {
  $("filter").oninput = () => {
    shown.delete("found");
    render();
  };
  $("filter").onkeydown = (event) => void (event.key === "Enter" && $("filter").value && $("shelf").querySelector(".name")?.click());
  $("edit").onclick = () => editDetails(state.open);
  on("scope", render);
  on("library", () => {
    const names = new Set([...state.recordings.values()].map(({ collection }) => collection).filter(Boolean));
    fill($("collections"), [...names].map((value) => h("option", { value })));
    render();
  });
}
