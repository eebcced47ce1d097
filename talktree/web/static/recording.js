// The recording's pane: opening one, going to a place in it, its tabs and its exports.

import { copy, openDialog, toast } from "./dialogs.js";
import { $, h, latest } from "./dom.js";
import { facts, joined } from "./format.js";
import { loadMedia, moveTo, play } from "./player.js";
import { fetchFile } from "./server.js";
import { emit, on, remember, showView, state } from "./state.js";
import { Talk } from "./talk.js";

const fetchTalk = latest(async (recording) => (recording ? Talk.load(recording) : null));
let opening;
/** The revision of the open recording when it was last read. */
let revision;

export function openRecording(id) {
  if (id === state.open && opening) return opening;
  [state.open, state.talk, state.line] = [id, null, null];
  remember();
  describe();
  $("recording").dataset.state = id ? "loading" : "closed";
  // The pane is hidden now, but a removed recording's words should not stay in the page at all.
  if (!id) for (const part of ["title", "facts", "levels", "lanes", "caption", "now-playing-text", "lines", "chapter-list", "speaker-list"]) $(part).replaceChildren();
  return (opening = reload());
}

/** Read the open recording again, after its names or chapters changed. */
export async function reload() {
  const recording = state.recordings.get(state.open);
  revision = recording?.revision;
  const talk = await fetchTalk(recording).catch((error) => {
    revision = null; // So that it is read again when the server is back.
    throw error;
  });
  if (!talk) return;
  const isNew = !state.talk;
  state.talk = talk;
  $("recording").dataset.state = "open";
  emit("talk", { isNew });
}

function describe() {
  const recording = state.recordings.get(state.open);
  loadMedia(recording);
  if (!recording) return;
  $("title").textContent = $("title").title = recording.title;
  $("facts").textContent = joined(facts(recording), recording.collection);
}

export const plays = () => Boolean(state.talk?.timed && state.recordings.get(state.open).media);

/** Play from `start`, until `end` if there is one, and mark `lines` in the transcript. `tab` stays only if it plays. */
export async function go({ recording, lines, start, end }, tab = "transcript") {
  if (!state.recordings.has(recording)) return toast("That recording has been removed.");
  const opened = openRecording(recording);
  if (start !== null) play(start, end); // The sound needn't wait for the transcript.
  showView("recording");
  showTab(plays() ? tab : "transcript");
  await opened;
  if (state.talk?.id !== recording) return;
  moveTo(lines[0]);
  emit("marked", lines);
}

export const currentTab = () => $("tabs").querySelector("[aria-selected=true]").value;

export function showTab(name) {
  for (const tab of $("tabs").children) {
    const chosen = tab.value === name;
    [tab.ariaSelected, tab.tabIndex, $(tab.value).hidden] = [String(chosen), chosen ? 0 : -1, !chosen];
  }
  emit("view");
}

function onTabKey(event) {
  const tabs = [...$("tabs").children];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const tab = tabs.at((tabs.indexOf(event.target) + step) % tabs.length);
  showTab(tab.value);
  tab.focus();
}

async function onExport(event) {
  const button = event.target.closest("button[value]");
  if (!button) return;
  const response = await fetchFile(`recordings/${state.open}/export/${button.value}`, state.cut);
  $("export-notice").textContent = decodeURIComponent(response.headers.get("x-talktree-notice") ?? "");
  return button.name === "copy" ? copy(await response.text()) : download(response);
}

/** Save a reply of `fetchFile` under the name that the server gave it. */
export async function download(response) {
  const name = decodeURIComponent(response.headers.get("content-disposition").split("UTF-8''")[1]);
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function setUpRecording() {
  for (const tab of $("tabs").children) tab.onclick = () => showTab(tab.value);
  $("tabs").onkeydown = onTabKey;
  showTab("chapters");
  $("open-export").onclick = () => {
    $("export-notice").textContent = "";
    openDialog("export");
  };
  $("export").addEventListener("click", onExport);
  on("library", () => {
    describe();
    const recording = state.recordings.get(state.open);
    if (recording && opening && recording.revision !== revision) return (opening = reload());
    return openRecording(recording?.id ?? null);
  });
}
