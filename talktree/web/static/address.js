// The page's address and history: links to a recording, a moment or a chapter, reloading, and Back.

import { copy, toast } from "./dialogs.js";
import { $ } from "./dom.js";
import { clock, parseClock } from "./format.js";
import { checkNarrowed, narrowTo } from "./narrowing.js";
import { cue, playhead } from "./player.js";
import { currentTab, openRecording, showTab } from "./recording.js";
import { get, orNull } from "./server.js";
import { conversation, emit, existing, on, scopeOf, setConversation, setScope, showView, state } from "./state.js";

/** Browsers limit how often the history may be written, and the current line changes often. */
const LINE_DELAY_MS = 400;
let timer;
/** How many places are being restored. Their steps are not the visitor's, so they make no entries. */
let restoring = 0;

/** All that a reload or Back brings back. */
function currentPlace() {
  const { scope, open, narrowed, talk, line } = state;
  const [view, cut] = [$("talktree").dataset.view, talk ? state.cut : state.wantedCut];
  return { scope, open, narrowed, view, cut, line, time: playhead()?.[1], tab: currentTab(), chat: conversation() };
}

function addressOf(parameters) {
  const url = new URL(location.pathname, location.href);
  url.search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== null && value !== undefined));
  return url.href;
}

function isNewEntry(before, now) {
  const showsOnePane = $("views").offsetHeight > 0;
  const key = ({ scope, open, view }) => JSON.stringify([scope, open, showsOnePane && view]);
  return key(before) !== key(now) || Boolean(before.chat && before.chat !== now.chat);
}

function record({ replace = false } = {}) {
  if (restoring) return;
  const place = currentPlace();
  const { recordings, collection } = place.scope;
  const theme = new URLSearchParams(location.search).get("__theme");
  const address = addressOf({ recording: recordings?.length === 1 ? recordings[0] : null, collection, __theme: theme });
  const push = !replace && history.state?.place && isNewEntry(history.state.place, place);
  history[push ? "pushState" : "replaceState"]({ place }, "", address);
  sessionStorage.setItem("talktree-place", JSON.stringify({ place, address }));
}

/** The browser forgets an entry's state if a reload fails, as it does while the server is down. */
function lastPlace() {
  const kept = JSON.parse(sessionStorage.getItem("talktree-place"));
  return history.state?.place ?? (kept?.address === location.href ? kept.place : undefined);
}

/** One click may change the scope, the recording and the view, which together make one entry. */
function recordSoon(delay = 0) {
  if (delay && timer) return;
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    record();
  }, delay);
}

async function withoutEntries(navigate) {
  restoring++;
  try {
    await navigate();
  } finally {
    restoring--;
    record({ replace: true });
  }
}

async function restore({ scope, open, narrowed, view, cut, line, time, tab, chat }) {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  const kept = existing(scope);
  const isSameScope = JSON.stringify(kept) === JSON.stringify(scope);
  if (isSameScope) setConversation(chat, scope);
  setScope(kept);
  narrowTo(isSameScope ? narrowed : null);
  showView(view);
  showTab(tab);
  const id = state.recordings.has(open) ? open : null;
  if (id !== state.open || !state.talk) {
    state.wantedCut = id && cut;
    await openRecording(id);
    if (id && state.talk?.id === id && state.talk.lines[line]) cue(line, time);
  }
  await checkNarrowed();
}

/** A time that was rounded down to whole seconds means the line that starts within that second. */
function lineAtTime(seconds) {
  const { talk } = state;
  const line = talk.lineAt(seconds);
  const next = talk.lineAt(seconds + 0.999);
  return Number.isInteger(seconds) && talk.places[line] !== seconds ? next : line;
}

/** In an address, as in answers, lines count from 1. */
function showMoment(parameters) {
  const { talk } = state;
  const seconds = parameters.has("t") ? parseClock(parameters.get("t")) : undefined;
  if (seconds !== undefined && !talk.timed) return toast("This transcript has no times, so it opens at its start.", 8);
  if (seconds !== undefined && !(seconds <= talk.end + 1)) {
    return toast(`The link's time isn't in this recording, which ends at ${clock(talk.end)}.`, 8);
  }
  const line = seconds === undefined ? Number(parameters.get("line")) - 1 : lineAtTime(seconds);
  if (!talk.lines[line]) return toast("The link's line isn't in this recording.", 8);
  showTab("transcript");
  cue(line, seconds);
  emit("marked", [line, line + 1]);
}

async function showChapter(id) {
  const listed = await orNull(get(`recordings/${state.open}/around/${encodeURIComponent(id)}`));
  const chapter = listed?.find((one) => one.id === id);
  if (!chapter) return toast("The link's chapter has changed or is gone. These are the chapters now.", 8);
  const depth = state.talk.tree.levels.findIndex(({ length }) => length === listed.length);
  emit("show-chapter", { cut: depth < 0 ? { count: listed.length } : { depth }, line: chapter.lines[0] });
  cue(chapter.lines[0]);
}

async function followLink(parameters) {
  const [id, collection] = [parameters.get("recording"), parameters.get("collection")];
  if (!state.recordings.has(id)) {
    setScope(existing(collection ? { collection } : state.scope));
    if (id) toast("The link's recording isn't in this library. It may have been removed.", 8);
    return;
  }
  setScope(scopeOf([id]));
  const hasMoment = parameters.has("t") || parameters.has("line");
  if (hasMoment || parameters.has("chapter")) showView("recording");
  await openRecording(id);
  if (state.talk?.id !== id) return;
  if (hasMoment) showMoment(parameters);
  else if (parameters.has("chapter")) await showChapter(parameters.get("chapter"));
}

function copyLink(place) {
  return copy(addressOf({ recording: state.open, ...place }));
}

function currentMoment() {
  const { talk, line } = state;
  if (line === null) return {};
  return talk.timed ? { t: Math.ceil(talk.places[line] * 100) / 100 } : { line: line + 1 };
}

export function setUpAddress() {
  const [place, parameters] = [lastPlace(), new URLSearchParams(location.search)];
  // The library's first load opens `state.open`, so it must not be the recording of another tab.
  if (place || parameters.has("recording")) [state.open, state.wantedCut] = [place?.open ?? null, place?.cut];
  restoring++;
  on("ready", () => {
    restoring--;
    return withoutEntries(() => (place ? restore(place) : followLink(parameters)));
  });
  addEventListener("popstate", (event) => event.state?.place && withoutEntries(() => restore(event.state.place)));
  for (const name of ["scope", "view", "talk", "chapters", "navigated"]) on(name, () => recordSoon());
  on("line", () => recordSoon(LINE_DELAY_MS));
  on("copy-link", copyLink);
  $("copy-link").onclick = () => copyLink(currentMoment());
}
