// The chat: which conversation is shown, asking in it, and the list of earlier ones.

import * as onScreen from "./conversation.js";
import { confirmFirst, copy, openDialog, toast } from "./dialogs.js";
import { $, fill, h, tool } from "./dom.js";
import { joined } from "./format.js";
import { playhead } from "./player.js";
import { go, openRecording } from "./recording.js";
import { get, send } from "./server.js";
import { conversation, inScope, on, scopeName, scopeOf, setConversation, setScope, showView, state } from "./state.js";

/** Whether the chat scrolls with the answer. It stops once the visitor scrolls. */
let pinned = false;
/** The open recording and how many chapters it shows, so that "the third chapter" is the third on screen. */
let chaptersShown = null;
/** The proposed edits that were made here, whose buttons stay disabled when their answer is drawn again. */
const applied = new Set();

const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");

function show() {
  pinned = true;
  onScreen.show(conversation());
}

/** Returns whether the question was taken. */
export function ask(text) {
  const question = text.trim();
  if (!question) return false;
  if (onScreen.isAnswering()) return toast("Wait for this answer, or stop it, and then ask again.");
  if (!state.recordings.size) return toast("Add a recording first, or try the sample.");
  setConversation(conversation() ?? newId());
  state.actions++;
  pinned = true;
  const context = { playhead: playhead(), chapters_shown: chaptersShown?.[0] === state.open ? chaptersShown : null };
  onScreen.submit(conversation(), { question, ...state.scope, chapter: state.narrowed?.id, ...context });
  showView("chat");
  return true;
}

/** Bring the last answer into sight as it grows, but never push its question out of sight. */
function keepInSight() {
  const list = $("messages").querySelector("[role=log]");
  const last = [...list.querySelectorAll(".asked")].at(-1);
  if (pinned && last) list.scrollTop += last.getBoundingClientRect().top - list.getBoundingClientRect().top - 20;
}

function startAnew() {
  setConversation(undefined);
  setScope(state.scope);
}

function historyRow({ id, title, recordings, collection, updated }) {
  const scope = collection ? { collection } : scopeOf(recordings?.filter((one) => state.recordings.has(one)));
  const resume = () => {
    $("history").close();
    setConversation(id, scope);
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

async function apply(button) {
  button.disabled = true;
  try {
    await send("POST", "chat/proposals", JSON.parse(button.value));
    applied.add(button.value);
    toast("Done. Undo is beside the recording's tabs.");
  } finally {
    button.disabled = applied.has(button.value);
  }
}

/** What the buttons in an answer do, by their name. */
const BUTTONS = {
  ask: (button) => ask(button.value),
  go: (button) => getSelection().isCollapsed && go(JSON.parse(button.value)),
  apply,
  "copy-answer": (button) => copy(button.value.replace(/ ?\[\d+\]/g, "")),
};

function onButton(event) {
  const button = event.target.closest("button[name]");
  if (button && !button.closest("dialog")) BUTTONS[button.name]?.(button);
}

function onMessagesDrawn() {
  // Gradio labels each message with its source, which a screen reader would spell out.
  for (const message of $("messages").querySelectorAll("[data-testid][aria-label]")) message.ariaLabel = null;
  for (const button of $("messages").querySelectorAll("[name=apply]")) button.disabled ||= applied.has(button.value);
  keepInSight();
}

function showScopeName() {
  $("scope").textContent = scopeName();
  document.title = Object.keys(state.scope).length ? `${scopeName()} · Talktree` : "Talktree";
}

function followLibrary() {
  let count = 0;
  on("library", () => {
    onScreen.refresh({ dropUnsaved: state.recordings.size < count }); // A stopped answer may quote what was removed.
    count = state.recordings.size;
  });
  on("changed:chats", () => {
    onScreen.refresh();
    if ($("history").open) return listHistory();
  });
}

export function setUpChat(trigger) {
  window.talktree = { ask, stop: onScreen.stop, ...onScreen.connectChatbot(trigger) };
  $("talktree").addEventListener("click", onButton);
  new MutationObserver(onMessagesDrawn).observe($("messages"), { childList: true, subtree: true, attributeFilter: ["aria-label"] });
  for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    $("messages").addEventListener(name, () => (pinned = false), { passive: true });
  }
  $("question").querySelector(".submit-button").ariaLabel = "Ask";
  $("question").querySelector(".stop-button").ariaLabel = "Stop";
  $("skip").onclick = (event) => (event.preventDefault(), focusQuestion());
  $("new-chat").onclick = () => (startAnew(), focusQuestion());
  $("copy-chat").onclick = async () => copy(await get(`conversations/${encodeURIComponent(conversation())}`));
  $("open-history").onclick = () => listHistory().then(() => openDialog("history"));
  followLibrary();
  on("scope", show);
  on("chapters", (listed) => (chaptersShown = [state.open, listed.length]));
  on("view", keepInSight);
  for (const name of ["scope", "library"]) on(name, showScopeName);
}

export const focusQuestion = () => $("question").querySelector("textarea").focus();
