// What the parts of the page share. They tell each other of changes through `emit` and `on`.

import { $, latest } from "./dom.js";
import { counted } from "./format.js";
import { get } from "./server.js";

const listeners = {};

export const on = (name, listener) => (listeners[name] ??= []).push(listener);
export const emit = (name, detail) => listeners[name]?.forEach((listener) => listener(detail));

export const state = {
  /** The library, by id. */
  recordings: new Map(),
  /** What the chat is with: `{ recordings }`, `{ collection }`, or `{}` for everything. */
  scope: {},
  /** The id of the recording in the player. */
  open: null,
  /** Its `Talk` once that has come, the number of the current line, and the chapters' `{ depth }` or `{ count }`. */
  talk: null,
  line: null,
  cut: {},
  /** The `cut` that the next recording opens with, in place of its natural one. */
  wantedCut: null,
  /** The chapter that the chat is confined to, if any. */
  narrowed: null,
  /** The id of the last conversation with each scope. */
  chats: {},
  /** The name of the chat model, if there is one. */
  model: null,
  /** Counts the visitor's questions and changes of scope, so that slow work can tell whether they have moved on. */
  actions: 0,
  ...stored(),
};

function stored() {
  return JSON.parse(localStorage.getItem("talktree")) ?? {};
}

/** Keep what a new tab starts with. What a reload keeps is in `address.js`. */
export function remember(chats = {}) {
  const { scope, open } = state;
  localStorage.setItem("talktree", JSON.stringify({ scope, open, chats: { ...stored().chats, ...chats } }));
}

export const conversation = () => state.chats[JSON.stringify(state.scope)];

export function setConversation(id, scope = state.scope) {
  state.chats[JSON.stringify(scope)] = id;
  remember({ [JSON.stringify(scope)]: id });
}

const fetchLibrary = latest(async () => {
  const details = await get("details"); // First, so that a revision is never newer than what it stands for.
  return (await get("recordings")).map((recording) => ({ ...recording, ...details[recording.id] }));
});
let loading;

export async function loadLibrary() {
  const listed = await (loading = fetchLibrary());
  if (!listed) return void (await loading);
  state.recordings = new Map(listed.map((recording) => [recording.id, recording]));
  $("talktree").dataset.library = listed.length ? "filled" : "empty";
  if (existing(state.scope) !== state.scope) setScope(existing(state.scope));
  emit("library");
}

export const scopeOf = (ids) => (ids?.length ? { recordings: [...ids].sort() } : {});

export function inScope({ recordings, collection } = state.scope) {
  if (recordings) return recordings.map((id) => state.recordings.get(id)).filter(Boolean);
  return [...state.recordings.values()].filter((recording) => !collection || recording.collection === collection);
}

/** The scope without what has been removed, or the same object if nothing has. */
export function existing(scope) {
  const ids = inScope(scope).map(({ id }) => id);
  if (scope.recordings) return ids.length < scope.recordings.length ? scopeOf(ids) : scope;
  return scope.collection && !ids.length ? {} : scope;
}

export function scopeName(scope = state.scope) {
  if (!scope.recordings) return scope.collection ?? "All recordings";
  const chosen = inScope(scope);
  return chosen.length === 1 ? chosen[0].title : counted(chosen.length, "recording");
}

export function setScope(scope) {
  state.scope = scope;
  state.actions++;
  remember();
  emit("scope");
}

/** Which pane a narrow screen shows. */
export function showView(name) {
  $("talktree").dataset.view = name;
  for (const button of $("views").children) button.ariaCurrent = button.value === name ? "page" : null;
  emit("view");
}
