// The cards of whatever is being added: its progress, and then what became of each file.

import { toast } from "./dialogs.js";
import { $, action, h, tool } from "./dom.js";
import { offerToReplace } from "./editing.js";
import { cost, counted } from "./format.js";
import { choose } from "./library.js";
import { get, retrying, send } from "./server.js";
import { loadLibrary, on, scopeOf, setScope, showView, state } from "./state.js";

const POLL_MS = 250;
const RETRY_MS = 2000;
const MOST_SHOWN = 5;
const STATUS = { added: "added", paired: "paired", known: "already there", skipped: "skipped", failed: "failed" };
/** The card of each job, by id, with what has been made of it so far. */
const watched = new Map();
let polling = false;

export const problem = (text) => h("p.problem", null, text);

export function card(name, close) {
  const [stage, bar, notes] = [h("small"), h("progress"), h("div", { role: "status" })];
  const button = tool("close", `Cancel ${name}`, close);
  const element = h("li.job", null, h("b", { dir: "auto" }, name), button, stage, bar, notes);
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
      button.ariaLabel = button.title = `Dismiss ${name}`;
      bar.remove();
      notes.append(...remarks.flat().filter(Boolean));
    },
  };
}

export async function startJob(kind, body) {
  watch(await send("POST", `jobs/${kind}`, body)).untouched = state.actions;
  poll();
}

function forget(id) {
  watched.get(id)?.card.remove();
  watched.delete(id);
}

/** A job that is running is cancelled, and its card stays to say what it kept. */
function close(id) {
  const seen = watched.get(id);
  if (seen?.done) seen.card.remove();
  else if (seen) seen.untouched = null;
  return retrying(() => send("DELETE", `jobs/${id}`));
}

/** While `untouched` is the count of the visitor's actions, the chat turns to what the job adds. */
function watch({ id, name }) {
  if (!watched.has(id)) watched.set(id, { card: card(name, () => close(id)), added: 0 });
  return watched.get(id);
}

async function refresh() {
  const known = [...watched.keys()];
  const jobs = await get("jobs");
  for (const id of known) if (!jobs.some((job) => job.id === id)) forget(id);
  for (const job of jobs) await update(job, watch(job));
}

/** Whatever fails, the cards go on from the next reply. */
async function poll() {
  if (polling) return;
  polling = true;
  for (let failed = true; failed || [...watched.values()].some(({ done }) => !done); ) {
    failed = await refresh().then(() => false, () => true);
    await new Promise((resolve) => setTimeout(resolve, failed ? RETRY_MS : POLL_MS));
  }
  polling = false;
}

async function update(job, seen) {
  if (seen.done) return;
  seen.card.progress(job.stage, job.share);
  if (job.added.length > seen.added || job.done) await loadLibrary();
  const added = job.added.filter((id) => state.recordings.has(id));
  const isNews = job.added.length > seen.added && (!seen.added || job.done);
  if (added.length && (isNews || (job.done && added.length > 1)) && seen.untouched === state.actions) turnTo(added, seen);
  seen.added = job.added.length;
  if (job.done) finish(job, seen);
}

function turnTo(ids, seen) {
  choose(ids[0]);
  if (ids.length > 1) setScope(ids.length === state.recordings.size ? {} : scopeOf(ids));
  seen.untouched = state.actions;
  showView("chat");
}

function fileLine({ path, status, reason }) {
  const text = reason.includes(path) ? reason : `${path}: ${STATUS[status]}. ${reason}`;
  return status === "failed" ? problem(text) : h("p", { dir: "auto" }, text);
}

/** The files that need a look come first, and the rest fold away. */
function report(files) {
  const urgency = ({ status, reason }) => ["failed", "added", "skipped", "known"].indexOf(reason ? status : "") >>> 0;
  const sorted = files.toSorted((a, b) => urgency(a) - urgency(b));
  const shown = sorted.filter((file) => urgency(file) < 4).slice(0, MOST_SHOWN);
  const rest = sorted.slice(shown.length);
  return [...shown.map(fileLine), rest.length > 0 && h("details", null, h("summary", null, counted(rest.length, "more file")), rest.map(fileLine))];
}

function tally(job, files) {
  if (job.cancelled) return `Cancelled. ${counted(job.new.length, "recording")} ${job.new.length === 1 ? "was added and stays" : "were added and stay"}.`;
  const counts = Object.entries(STATUS).map(([status, word]) => [files.filter((file) => file.status === status).length, word]);
  return counts.flatMap(([count, word]) => (count ? [`${count} ${word}`] : [])).join(", ");
}

function finish(job, seen) {
  const files = Object.values(job.files);
  seen.done = true;
  if (job.new.length && "untouched" in seen && !job.cancelled) offerToReplace(job.new);
  if (job.cancelled ? !job.new.length : !job.noteworthy && !job.error && !job.estimate) {
    const known = files.filter(({ status }) => status === "known").length;
    if (known) toast(job.added.length > 1 ? `${known} of these were in the library already.` : "It was in the library already.");
    return void close(job.id);
  }
  const improve = () => send("POST", "jobs/upgrade", { recordings: job.added }).then(() => close(job.id));
  const retry = () => send("POST", `jobs/${job.id}/retry`).then(() => (forget(job.id), poll()));
  seen.card.end(
    tally(job, files),
    job.error && problem(job.error),
    report(files),
    job.retryable && h("p", null, "The files are kept until you dismiss this. ", action(null, "Try again", retry)),
    job.estimate && h("p", null, `The model can write their summaries and names in ${cost(job.estimate)}. `, action(null, "Go ahead", improve)),
  );
  if (job.error || files.some(({ status }) => status === "failed")) showView("library");
}

export function setUpJobs() {
  on("upgrade", ({ recordings }) => send("POST", "jobs/upgrade", { recordings }));
  for (const name of ["ready", "changed:library"]) on(name, poll);
  addEventListener("focus", () => "ready" in $("talktree").dataset && poll()); // Another tab may have started one.
}
