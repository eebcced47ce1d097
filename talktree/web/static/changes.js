// Keeps this tab up to date with other tabs, other visitors and the command line, and notices when the server is away.

import { $ } from "./dom.js";
import { Refusal, SILENCE_MS, Unreachable, connection, get } from "./server.js";
import { emit, loadLibrary } from "./state.js";

const POLL_MS = 1500;
const OFFLINE = "Talktree isn't answering. Trying again…";
/** The last fingerprint of each thing that `changes.py` watches. */
let seen = {};
let timer;
let checking = false;
let askedMeanwhile = false;

async function compare() {
  const [before, now] = [seen, await get("changes", {}, AbortSignal.timeout(SILENCE_MS))];
  seen = now;
  if (now.library !== before.library) await loadLibrary();
  for (const name of Object.keys(now)) if (now[name] !== before[name]) emit(`changed:${name}`);
}

function showProblem(text) {
  if ($("offline").textContent !== text) $("offline").textContent = text;
  $("offline").hidden = !text;
}

function checkAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(check, milliseconds);
}

async function check() {
  askedMeanwhile = checking;
  if (checking) return;
  clearTimeout(timer);
  checking = true;
  try {
    await compare();
    showProblem(null);
  } catch (error) {
    seen = {};
    if (!(error instanceof Refusal)) throw error;
    showProblem(error instanceof Unreachable ? OFFLINE : error.message);
  } finally {
    checking = false;
    if (askedMeanwhile || !document.hidden || !connection.isUp) checkAfter(askedMeanwhile ? 0 : POLL_MS);
  }
  if (!seen.library || "ready" in $("talktree").dataset) return;
  emit("ready");
  $("talktree").dataset.ready = "";
}

/** The first check loads the library and shows the page. */
export function followChanges() {
  connection.addEventListener("down", () => {
    showProblem(OFFLINE);
    seen = {}; // A request has failed, so everything is read again once the server is back.
    checkAfter(POLL_MS);
  });
  connection.addEventListener("up", () => showProblem(null));
  connection.addEventListener("sent", check);
  for (const name of ["focus", "online", "visibilitychange"]) addEventListener(name, check);
  return check();
}
