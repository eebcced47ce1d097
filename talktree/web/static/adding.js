// Dropping, choosing and pasting, and the progress of whatever is being added.

import { openDialog, toast } from "./dialogs.js";
import { $, action, h, tool } from "./dom.js";
import { cost, counted } from "./format.js";
import { choose } from "./library.js";
import { get, send, upload } from "./server.js";
import { emit, loadLibrary, on, scopeOf, setScope, showView, state } from "./state.js";

const POLL_MS = 250;
/** The card of each job, by id, with what has been made of it so far. */
const watched = new Map();
let polling = false;

function card(name, cancel) {
  const [stage, bar, notes] = [h("small"), h("progress"), h("div", { role: "status" })];
  const close = tool("close", `Cancel ${name}`, () => (element.remove(), cancel()));
  const element = h("li.job", null, h("b", { dir: "auto" }, name), close, stage, bar, notes);
  $("jobs").append(element);
  return {
    remove: () => element.remove(),
    progress(text, share) {
      stage.textContent = text;
      if (share) bar.value = share;
      else bar.removeAttribute("value");
    },
    end(text, ...remarks) {
      stage.textContent = text;
      close.ariaLabel = close.title = `Dismiss ${name}`;
      bar.remove();
      notes.append(...remarks.filter(Boolean));
    },
  };
}

const problem = (text) => h("p.problem", null, text);

/** Upload files under a card of their own, and hand the upload's id to `use`. */
async function sendFiles(name, files, use) {
  const cancel = new AbortController();
  const shown = card(name, () => cancel.abort());
  try {
    await use(await upload(files, (share) => shown.progress("Uploading", share), cancel.signal));
    shown.remove();
  } catch (error) {
    shown.end("", problem(error.message));
    if (!cancel.signal.aborted) showView("library");
  }
}

function addFiles(files) {
  if (!files.length) return;
  const name = files.length === 1 ? files[0][1].name : counted(files.length, "file");
  const { collection } = state.scope;
  showView("library");
  return sendFiles(name, files, (id) => start("files", { name, upload: id, collection }));
}

async function start(kind, body) {
  watch(await send("POST", `jobs/${kind}`, body), kind !== "upgrade");
  poll();
}

function dismiss(id) {
  watched.get(id)?.card.remove();
  watched.delete(id);
  return send("DELETE", `jobs/${id}`);
}

/** With `wanted`, the chat turns to what the job adds, unless the visitor has gone on to something else. */
function watch({ id, name }, wanted) {
  if (!watched.has(id)) watched.set(id, { card: card(name, () => dismiss(id).then(loadLibrary)), added: 0 });
  if (wanted) watched.get(id).untouched = state.actions;
}

async function poll() {
  if (polling) return;
  polling = true;
  try {
    while ([...watched.values()].some(({ done }) => !done)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const known = [...watched.keys()];
      const jobs = new Map((await get("jobs")).map((job) => [job.id, job]));
      for (const id of known) await (jobs.has(id) ? update(jobs.get(id)) : dismiss(id));
    }
  } finally {
    polling = false;
  }
}

async function update(job) {
  const seen = watched.get(job.id);
  if (!seen || seen.done) return;
  seen.card.progress(job.stage, job.share);
  if (job.added.length > seen.added || job.done) await loadLibrary();
  const added = job.added.filter((id) => state.recordings.has(id));
  const isNews = job.added.length > seen.added && (!seen.added || job.done);
  if (added.length && (isNews || (job.done && added.length > 1)) && seen.untouched === state.actions) turnTo(added, seen);
  else if (job.done) emit("rewritten");
  seen.added = job.added.length;
  if (job.done) finish(job, seen);
}

function turnTo(ids, seen) {
  choose(ids[0]);
  if (ids.length > 1) setScope(ids.length === state.recordings.size ? {} : scopeOf(ids));
  seen.untouched = state.actions;
  showView("chat");
}

function finish(job, seen) {
  seen.done = true;
  if (job.known) toast(job.added.length > 1 ? `${job.known} of these were in the library already.` : "It was in the library already.");
  if (!job.errors.length && !job.estimate) return dismiss(job.id);
  const improve = () => dismiss(job.id).then(() => start("upgrade", { name: job.name, recordings: job.added }));
  seen.card.end(
    job.added.length ? `${counted(job.added.length, "recording")} added` : "",
    ...job.errors.map(problem),
    job.estimate && h("p", null, `The model can write their summaries and names in ${cost(job.estimate)}. `, action(null, "Go ahead", improve)),
  );
  if (job.errors.length) showView("library");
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
    await addFiles((await Promise.all(dropped)).flat());
  });
}

const named = (files) => [...files].map((file) => [file.name, file]);

function onChosen(input, use) {
  input.onchange = () => {
    const files = named(input.files);
    input.value = "";
    return use(files);
  };
}

export async function setUpAdding() {
  const paste = ({ text, title }) => start("text", { text, title: title || null, collection: state.scope.collection });
  const ways = { files: () => $("files").click(), text: () => openDialog("paste", {}, paste), sample: () => start("sample") };
  for (const button of document.querySelectorAll("[data-add]")) button.onclick = ways[button.dataset.add];
  onChosen($("files"), addFiles);
  $("attach").onclick = () => $("media-file").click();
  onChosen($("media-file"), (files) => {
    const path = `recordings/${state.open}/media`;
    return sendFiles(files[0][0], files, (id) => send("PUT", path, { upload: id }).then(loadLibrary));
  });
  acceptDrops();
  on("upgrade", (body) => start("upgrade", body));
  for (const job of await get("jobs")) watch(job, false);
  await poll();
}
