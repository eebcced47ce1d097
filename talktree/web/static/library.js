// The list of recordings: choosing what to chat with, and editing or removing one.

import { confirmFirst, openDialog } from "./dialogs.js";
import { $, action, fill, h, icon, refill, tool } from "./dom.js";
import { cost, counted, facts, folded } from "./format.js";
import { openRecording } from "./recording.js";
import { get, send } from "./server.js";
import { emit, loadLibrary, on, scopeOf, setScope, showView, state } from "./state.js";

const PAGE = 60;
/** How many rows each group shows, by collection. */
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

function row(recording) {
  const { id, title, media, video } = recording;
  const chosen = state.scope.recordings?.includes(id);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return toggle(id);
    showView("chat");
    return choose(id);
  };
  const tick = { type: "checkbox", checked: chosen, "aria-label": `Include ${title}`, title: "Include in the chat" };
  return h(
    "li.item",
    { "aria-current": chosen },
    h("label.kind", null, icon(media ? (video ? "video" : "wave") : "text"), h("input", { ...tick, "data-key": `tick ${id}`, onchange: () => toggle(id) })),
    h("button.name", { onclick, title, "data-key": id }, h("span", { dir: "auto" }, title), h("small", null, facts(recording))),
    tool("edit", `Edit ${title}`, () => editDetails(id), { "data-key": `edit ${id}` }),
  );
}

function heading(picture, name, count, scope) {
  const current = !state.scope.recordings && state.scope.collection === scope.collection;
  const attributes = { "aria-current": current, "data-key": `group ${scope.collection}`, onclick: () => chatWith(scope) };
  return h("button.group", attributes, icon(picture), h("span", { dir: "auto" }, name), h("small", null, String(count)));
}

function group(collection, recordings, most) {
  const count = shown.get(collection) ?? most;
  const more = () => {
    shown.set(collection, count + PAGE);
    render();
  };
  return h(
    "section",
    null,
    collection && heading("folder", collection, recordings.length, { collection }),
    h("ul", null, recordings.slice(0, count).map(row)),
    recordings.length > count && action(null, `Show more (${recordings.length - count})`, more, { "data-key": `more ${collection}` }),
  );
}

function render() {
  const words = folded($("filter").value).split(/\s+/).filter(Boolean);
  const matches = ({ title, collection, date, keywords, source }) => {
    const text = folded([title, collection, date, keywords, source].join(" "));
    return words.every((word) => text.includes(word));
  };
  const found = [...state.recordings.values()].filter((recording) => !words.length || matches(recording));
  const groups = [...Map.groupBy(found, ({ collection }) => collection ?? "")].sort(([a], [b]) => a.localeCompare(b));
  const most = Math.max(4, Math.floor(PAGE / groups.length));
  const several = state.scope.recordings?.length > 1 && state.scope.recordings;
  refill(
    $("shelf"),
    state.recordings.size > 0 && heading("library", "All recordings", state.recordings.size, {}),
    several && h("p.chosen", null, `${several.length} chosen`, action("folder", "Put in a collection", () => collect(several))),
    groups.map(([collection, recordings]) => group(collection, recordings, most)),
    !found.length && h("p.note", null, words.length ? "No recording matches." : "What you add will be listed here."),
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
  openDialog("details", before, async (after) => {
    const changed = Object.entries(after).filter(([name, value]) => value !== (before[name] ?? ""));
    await send("PATCH", `recordings/${id}`, Object.fromEntries(changed));
    await loadLibrary();
  });
  $("remove").onclick = () => {
    $("details").close();
    const text = `“${title}” will be removed with its chapters, names and edits. Your own files stay where they are.`;
    confirmFirst("Remove this recording?", text, "Remove", async () => {
      await send("DELETE", `recordings/${id}`);
      await loadLibrary();
    });
  };
  return offerUpgrade(state.recordings.get(id));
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
  $("filter").oninput = render;
  $("edit").onclick = () => editDetails(state.open);
  on("scope", render);
  on("library", () => {
    const names = new Set([...state.recordings.values()].map(({ collection }) => collection).filter(Boolean));
    fill($("collections"), [...names].map((value) => h("option", { value })));
    $("filter").placeholder = `Search ${counted(state.recordings.size, "recording")}`;
    render();
  });
}
