// What a chat shows before its first question.

import { $, fill, h, latest } from "./dom.js";
import { counted, joined, length } from "./format.js";
import { get } from "./server.js";
import { inScope, on, scopeName, state } from "./state.js";

const FOR_ONE = ["What is this about?", "Summarise it in 5 chapters", "Who is speaking?", "What are the action items?"];
const FOR_SEVERAL = ["What are these recordings about?", "What was decided?", "What are the action items?"];

const question = (text) => h("button", { name: "ask", value: text, dir: "auto" }, text);
const fetchSuggestions = latest((scope) => get("suggestions", scope));

async function render() {
  const recordings = inScope();
  if (!recordings.length) return;
  const only = recordings.length === 1 && recordings[0];
  const seconds = recordings.reduce((sum, { duration }) => sum + (duration ?? 0), 0);
  $("intro-title").textContent = only ? only.title : scopeName();
  $("intro-text").textContent = only ? only.synopsis : joined(counted(recordings.length, "recording"), seconds && length(seconds));
  fill($("starters"), (only ? FOR_ONE : FOR_SEVERAL).map(question));
  const suggested = await fetchSuggestions(state.scope);
  if (suggested) fill($("suggestions"), suggested.slice(0, 4).map((one) => question(one.question)));
}

export function setUpWelcome() {
  on("scope", () => (fill($("suggestions")), render()));
  on("library", render);
}
