// "Only in…": the chat with one chapter, which follows that chapter through edits.

import { focusQuestion } from "./chat.js";
import { toast } from "./dialogs.js";
import { $ } from "./dom.js";
import { get, orNull } from "./server.js";
import { emit, on, scopeOf, setScope, showView, state } from "./state.js";

export function narrowTo(chapter) {
  state.narrowed = chapter;
  $("narrow").hidden = !chapter;
  $("narrow").querySelector("span").textContent = chapter ? `Only in “${chapter.title}”` : "";
  emit("navigated");
}

/** The chapter as it is now. A correction of words before it changes its id, but not its times. */
async function find({ recording, id, lines, start, end, cut }) {
  const listed = (await orNull(get(`recordings/${recording}/around/${id}`))) ?? (await orNull(get(`recordings/${recording}/chapters`, cut)));
  const isSame = (other) => (start === null ? String(other.lines) === String(lines) : other.start === start && other.end === end);
  return listed?.find((other) => other.id === id) ?? listed?.find(isSame);
}

export async function checkNarrowed() {
  const before = state.narrowed;
  const revision = state.recordings.get(before?.recording)?.revision;
  if (!before || revision === before.revision) return;
  const chapter = await find(before);
  if (state.narrowed !== before) return;
  narrowTo(chapter ? { ...before, ...chapter, revision } : null);
  if (!chapter) toast(`The chapter “${before.title}” has changed, so the chat is with the whole recording again.`, 8);
}

export function setUpNarrowing() {
  $("widen").onclick = () => {
    narrowTo(null);
    focusQuestion();
  };
  on("narrow", ({ id, title, lines, start, end }) => {
    if (String(state.scope.recordings) !== state.open) setScope(scopeOf([state.open]));
    narrowTo({ id, title, lines, start, end, recording: state.open, cut: state.cut });
    showView("chat");
    focusQuestion();
  });
  on("scope", () => narrowTo(null));
  on("library", checkNarrowed);
}
