// Undo and redo, and the edits of a whole transcript: replacing it with a corrected one, and joining two.

import { openDialog, toast } from "./dialogs.js";
import { $, fill, h } from "./dom.js";
import { facts, joined } from "./format.js";
import { choose } from "./library.js";
import { reload } from "./recording.js";
import { get, send, upload } from "./server.js";
import { loadLibrary, on, state } from "./state.js";

const STEPS = { undo: ["Undo", "Undone"], redo: ["Redo", "Redone"] };
let stepping = Promise.resolve();

/** Resolves once the page shows an edit that was just sent. */
export async function afterEdit() {
  await loadLibrary();
  await reload();
}

/** One after the other, so that quick presses of Ctrl+Z each take a step. */
function step(way) {
  const id = state.open;
  const take = async () => {
    const description = await send("POST", `recordings/${id}/${way}`);
    await afterEdit();
    toast(`${STEPS[way][1]}: ${description}`);
  };
  return (stepping = stepping.then(take, take));
}

function showHistory() {
  for (const [way, [verb]] of Object.entries(STEPS)) {
    const [next] = state.talk.tree.history[way];
    $(way).ariaDisabled = String(!next); // A button that is truly disabled would drop the focus.
    $(way).title = next ? `${verb}: ${next}` : `Nothing to ${way}`;
  }
}

function onKey(event) {
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  const way = { z: event.shiftKey ? "redo" : "undo", y: event.ctrlKey && "redo" }[letter];
  if (!way || !(event.ctrlKey || event.metaKey) || event.altKey || !state.talk || !$("undo").offsetWidth) return;
  // A field has an undo of its own.
  if (event.target.closest("input:not([type=range], [type=checkbox]), textarea, [contenteditable], dialog")) return;
  event.preventDefault();
  if (!event.repeat) return step(way);
}

function openReplacing() {
  const id = state.open;
  openDialog("new-transcript", {}, async ({ file }) => {
    const sent = await upload([[file.name, file]], () => {}, new AbortController().signal);
    await send("PUT", `recordings/${id}/transcript`, { upload: sent });
    await afterEdit();
    toast("The transcript was replaced. Undo brings the old one back.", 5);
  });
}

function openJoining() {
  const first = state.recordings.get(state.open);
  const others = [...state.recordings.values()].filter(({ id }) => id !== first.id);
  if (!others.length) return toast("Add the other part to the library first.");
  const distance = ({ date }) => Math.abs(new Date(date ?? 0) - new Date(first.date ?? 0));
  others.sort((a, b) => distance(a) - distance(b));
  fill($("join-second"), others.map((other) => h("option", { value: other.id }, joined(other.title, facts(other)))));
  $("join-first").textContent = first.title;
  openDialog("join", {}, async ({ second, remove }) => {
    await send("POST", `recordings/${first.id}/join`, { second, remove: Boolean(remove) });
    await afterEdit();
    toast("The two parts were joined.");
  });
}

/** Ask of each of these new recordings that is nearly an earlier one whether it is that one's correction. */
export async function offerToReplace(ids) {
  for (const id of ids) {
    const earlier = state.recordings.get(await get(`recordings/${id}/near-duplicate`));
    if (!earlier) continue;
    const [added, closed] = [state.recordings.get(id), new Promise((resolve) => $("duplicate").addEventListener("close", resolve, { once: true }))];
    [$("duplicate-new").textContent, $("duplicate-old").textContent] = [added?.source ?? "", earlier.title];
    openDialog("duplicate", {}, async () => {
      await send("POST", `recordings/${earlier.id}/supersede`, { by: id });
      await loadLibrary();
      choose(earlier.id);
    });
    await closed;
  }
}

export function setUpEditing() {
  for (const way of Object.keys(STEPS)) $(way).onclick = () => step(way);
  addEventListener("keydown", onKey);
  on("talk", showHistory);
  $("open-new-transcript").onclick = openReplacing;
  $("open-join").onclick = openJoining;
}
