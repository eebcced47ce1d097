// Dropping, choosing and pasting files, and giving a recording its audio or video.

import { confirmFirst, openDialog, toast } from "./dialogs.js";
import { $, h } from "./dom.js";
import { counted } from "./format.js";
import { card, problem, startJob } from "./jobs.js";
import { Refusal, retrying, send, upload } from "./server.js";
import { loadLibrary, on, showView, state } from "./state.js";

const UNFINISHED = "talktree-uploading";
/** The cards' names of the uploads that are under way. Until one is done, only this tab has its files. */
const uploading = new Set();

function noteUploads() {
  sessionStorage.setItem(UNFINISHED, JSON.stringify([...uploading].map(({ name }) => name)));
}

/** Upload files under a card of their own, and hand the upload's id to `use`. Resolves to whether that worked. */
async function sendFiles(name, files, use) {
  const [cancel, noted] = [new AbortController(), { name }];
  const shown = card(name, () => (shown.remove(), cancel.abort()));
  uploading.add(noted);
  noteUploads();
  try {
    await use(await upload(files, (share) => shown.progress("Uploading", share), cancel.signal));
    shown.remove();
    return true;
  } catch (error) {
    if (cancel.signal.aborted) return false;
    const again = () => (shown.remove(), sendFiles(name, files, use));
    const mayWork = !(error instanceof Refusal && error.status === 400);
    shown.end("", problem(error.message), mayWork && h("button.link", { type: "button", onclick: again }, "Try again"));
    showView("library");
    return false;
  } finally {
    uploading.delete(noted);
    if (!leaving) noteUploads();
  }
}

let leaving = false;

function guardUploads() {
  addEventListener("beforeunload", (event) => void (uploading.size && event.preventDefault()));
  addEventListener("pagehide", () => (leaving = true));
  for (const name of JSON.parse(sessionStorage.getItem(UNFINISHED)) ?? []) {
    const shown = card(name, () => shown.remove());
    shown.end("", problem("The page was left during this upload, so it wasn't added. Add it again."));
  }
  noteUploads();
}

function options() {
  const fields = [...$("add-options").querySelectorAll("input")].map(({ name, value }) => [name, value.trim() || null]);
  return { ...Object.fromEntries(fields), collection: state.scope.collection };
}

/** Takes pairs of a name and a file. Resolves to whether the server has them. */
export async function addFiles(files) {
  if (!files.length) return false;
  const [name, chosen] = [files.length === 1 ? files[0][1].name : counted(files.length, "file"), options()];
  showView("library");
  return sendFiles(name, files, (id) => startJob("files", { name, upload: id, options: chosen }));
}

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath, await new Promise((...settle) => entry.file(...settle))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) found.push(...(await filesUnder(child)));
  }
  return found;
}

function acceptDrops() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("dropping").hidden = false;
  });
  $("dropping").ondragleave = $("dropping").onclick = () => void ($("dropping").hidden = true);
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("dropping").hidden = true;
    const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesUnder(entry) : named([item.getAsFile()]);
    });
    const files = (await Promise.all(dropped)).flat();
    if (!files.length) toast("There are no files in that.");
    await addFiles(files);
  });
}

const named = (files) => [...files].map((file) => [file.name, file]);

function onChosen(input, use) {
  input.onchange = () => {
    const files = named(input.files);
    input.value = "";
    return files.length && use(files);
  };
}

/** Media of another length than the transcript's is attached only once the visitor has seen the warning. */
function attach(files) {
  const path = `recordings/${state.open}/media`;
  return sendFiles(files[0][0], files, async (id) => {
    const put = async (anyway) => (await send("PUT", path, { upload: id, anyway })).warning;
    const warning = await put(false);
    if (!warning) return loadLibrary();
    confirmFirst("Is this the right file?", warning, "Use it anyway", () => put(true).then(loadLibrary));
    $("confirm").addEventListener("close", () => retrying(() => send("DELETE", `uploads/${id}`)), { once: true });
  });
}

function detach() {
  const { id, title } = state.recordings.get(state.open);
  $("details").close();
  const text = `“${title}” keeps its transcript. An uploaded file is erased, and one that was added by its path stays where it is.`;
  confirmFirst("Detach the audio or video?", text, "Detach", () => send("DELETE", `recordings/${id}/media`).then(loadLibrary));
}

function offerMedia() {
  const choose = () => ($("details").close(), $("media-file").click());
  const button = (label, onclick) => h("button.link", { type: "button", onclick }, label);
  const row = h("p.media-actions", null, button("Replace audio or video", choose), button("Detach it", detach));
  $("details").querySelector("footer").before(row);
  const show = () => void (row.hidden = !state.recordings.get(state.open)?.media);
  for (const name of ["library", "talk"]) on(name, show);
  $("attach").onclick = choose;
  onChosen($("media-file"), attach);
}

function offerOptions() {
  const field = (label, name, more) => h("label", null, label, h("input", { name, autocomplete: "off", placeholder: "Detect", ...more }));
  const fields = [
    field("Spoken language, such as fr", "language"),
    field("Number of speakers", "speakers", { type: "number", min: 1 }),
    field("Text encoding, such as windows-1250", "encoding"),
  ];
  const summary = h("summary", null, "Options for adding");
  const oninput = () => (summary.textContent = `Options for adding${fields.some(({ control }) => control.value) ? " (set)" : ""}`);
  $("files").parentElement.after(h("details", { id: "add-options", oninput }, summary, fields));
}

export function setUpAdding() {
  const paste = ({ text, title }) => startJob("text", { text, options: { title: title || null, collection: state.scope.collection } });
  const ways = { files: () => $("files").click(), text: () => openDialog("paste", {}, paste), sample: () => startJob("sample") };
  for (const button of document.querySelectorAll("[data-add]")) button.onclick = ways[button.dataset.add];
  onChosen($("files"), addFiles);
  offerOptions();
  offerMedia();
  acceptDrops();
  guardUploads();
}
