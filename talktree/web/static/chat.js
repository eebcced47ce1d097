// The conversation. Gradio's chatbot shows it; this decides which one, and what its buttons do.

import { confirmFirst, copy, openDialog, toast } from "./dialogs.js";
import { $, fill, h, tool } from "./dom.js";
import { joined } from "./format.js";
import { playhead } from "./player.js";
import { go, openRecording } from "./recording.js";
import { get, send } from "./server.js";
import { emit, inScope, on, remember, scopeName, scopeOf, setScope, showView, state } from "./state.js";

let trigger;
/** The view that the server is sending, and the one that waits for it to end. */
let [current, next] = [null, null];
let insisting;
let chapter = null;
let pinned = false;

const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");
const scopeKey = () => JSON.stringify(state.scope);
const conversation = () => state.chats[scopeKey()];
const isAnswering = () => (next ? next.question : current?.question || (current && $("messages").querySelector(".working")));

// Two of Gradio's events would paint over each other, so one ends before the next starts.
function request(view) {
  if (current) {
    next = view;
    return resendUntilDone("release");
  }
  current = { ...view, id: newId() };
  $("chat").toggleAttribute("data-busy", true);
  trigger("submit", { view: current });
}

// Said again until it works, because it may overtake the event that it is meant to end.
function resendUntilDone(name) {
  clearInterval(insisting);
  const say = () => trigger(name, { id: current.id });
  if (current.question) say();
  insisting = setInterval(say, 400);
}

function settled() {
  clearInterval(insisting);
  const [ended, waiting] = [current, next];
  [current, next] = [null, null];
  $("chat").toggleAttribute("data-busy", false);
  if (ended?.question) emit("answered");
  if (waiting) request(waiting);
}

/** Show the conversation of the scope. The one on the page is hidden until that has come. */
function show() {
  $("chat").dataset.stale = conversation() ? "loading" : "new";
  pinned = true;
  request({ conversation: conversation() ?? newId() });
}

export function ask(text) {
  const question = text.trim();
  if (!question || isAnswering()) return false;
  if (!state.recordings.size) return toast("Add a recording first, or try the sample.");
  state.chats[scopeKey()] ??= newId();
  state.actions++;
  remember();
  pinned = true;
  request({ conversation: conversation(), question, ...state.scope, chapter: chapter?.id, playhead: playhead() });
  showView("chat");
  return true;
}

/** Bring the last answer into sight as it grows, but never push its question out of sight. */
function keepInSight() {
  const list = $("messages").querySelector("[role=log]");
  const last = [...list.querySelectorAll(".asked")].at(-1);
  if (pinned && last) list.scrollTop += last.getBoundingClientRect().top - list.getBoundingClientRect().top - 20;
}

function narrow(to) {
  chapter = to;
  $("narrow").hidden = !to;
  $("narrow").querySelector("span").textContent = to ? `Only in “${to.title}”` : "";
}

function startAnew() {
  delete state.chats[scopeKey()];
  remember();
  narrow(null);
  show();
}

function historyRow({ id, title, recordings, collection, updated }) {
  const scope = collection ? { collection } : scopeOf(recordings?.filter((one) => state.recordings.has(one)));
  const resume = () => {
    $("history").close();
    state.chats[JSON.stringify(scope)] = id;
    setScope(scope);
    if (inScope().length === 1) return openRecording(inScope()[0].id);
  };
  const remove = async () => {
    await send("DELETE", `conversations/${encodeURIComponent(id)}`);
    if (id === conversation()) startAnew();
    await listHistory();
  };
  const when = new Date(updated).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li.item",
    { "aria-current": id === conversation() },
    h("button.name", { type: "button", onclick: resume }, h("span", { dir: "auto" }, title), h("small", null, joined(scopeName(scope), when))),
    tool("trash", `Delete ${title}`, () => confirmFirst("Delete this chat?", `“${title}” will be gone for good.`, "Delete", remove)),
  );
}

async function listHistory() {
  const chats = await get("conversations");
  fill($("chats"), chats.length ? chats.map(historyRow) : h("li.note", null, "Your chats will be kept here. No one else sees them."));
}

function onButton(event) {
  const button = event.target.closest("button[name=go], button[name=ask]");
  if (button?.name === "ask") ask(button.value);
  else if (button && getSelection().isCollapsed) return go(JSON.parse(button.value));
}

export function setUpChat(triggerEvent) {
  trigger = triggerEvent;
  on("ready", show);
  const shown = () => {
    if (!next) delete $("chat").dataset.stale;
  };
  window.talktree = { ask, stop: () => current && resendUntilDone("stop"), settled: () => (shown(), settled()) };
  $("talktree").addEventListener("click", onButton);
  const onChange = () => {
    // Gradio labels each message with its source, which a screen reader would spell out.
    $("messages").querySelectorAll("[data-testid][aria-label]").forEach((message) => (message.ariaLabel = null));
    shown();
    keepInSight();
  };
  new MutationObserver(onChange).observe($("messages"), { childList: true, subtree: true, attributeFilter: ["aria-label"] });
  for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    $("messages").addEventListener(name, () => (pinned = false), { passive: true });
  }
  $("question").querySelector(".submit-button").ariaLabel = "Ask";
  $("question").querySelector(".stop-button").ariaLabel = "Stop";
  $("skip").onclick = (event) => (event.preventDefault(), focusQuestion());
  $("new-chat").onclick = () => (startAnew(), focusQuestion());
  $("copy-chat").onclick = async () => copy(await get(`conversations/${encodeURIComponent(conversation())}`));
  $("open-history").onclick = () => listHistory().then(() => openDialog("history"));
  $("widen").onclick = () => narrow(null);
  on("narrow", (to) => {
    if (scopeKey() !== JSON.stringify(scopeOf([state.open]))) setScope(scopeOf([state.open]));
    narrow(to);
    showView("chat");
    focusQuestion();
  });
  on("edited", () => narrow(null));
  on("scope", () => (narrow(null), show()));
  on("view", keepInSight);
  for (const name of ["scope", "library"]) on(name, () => ($("scope").textContent = scopeName()));
}

export const focusQuestion = () => $("question").querySelector("textarea").focus();
