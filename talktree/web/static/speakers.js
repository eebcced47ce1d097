// Who speaks, for how long, and what their names rest on.

import { playQuote } from "./clips.js";
import { confirmFirst } from "./dialogs.js";
import { $, action, fill, h, icon } from "./dom.js";
import { afterEdit } from "./editing.js";
import { clock, counted, joined, length } from "./format.js";
import { editInPlace, focusNear, redraw } from "./inline_edit.js";
import { go, plays } from "./recording.js";
import { send } from "./server.js";
import { on, state } from "./state.js";

/** The labels whose evidence is unfolded. */
const unfolded = new Set();

const nameOf = ({ name, label }) => name ?? label;

async function edit(name, { label }, to) {
  await send("POST", `recordings/${state.talk.id}/speakers`, { edit: name, speaker: label, to });
  await afterEdit();
}

function standing({ label, name, source, confidence, suggestion }) {
  const sure = confidence !== null && `${Math.round(100 * confidence)}% confidence`;
  if (!name) return suggestion ? joined(`Perhaps ${suggestion}`, sure) : "No name was found";
  return joined(name !== label && label, { file: "Named in the file", person: "Confirmed" }[source] ?? sure);
}

function evidence(quote) {
  const other = quote.recording !== state.open && state.recordings.get(quote.recording);
  const when = h(other || plays() ? "span.when.plays" : "span.when", null, quote.start === null ? "Show" : clock(quote.start));
  return h(
    "button.quote",
    { onclick: () => (other ? playQuote(quote) : go(quote, "speakers")) },
    h("span.source", null, h("b", null, quote.speaker), h("span.where", null, other && `Same voice in ${other.title}`), when),
    h("q", { dir: "auto" }, quote.text),
  );
}

/** Play their longest sentence, which is the quickest way to tell who they are. */
function listen({ label, merged }) {
  const { lines } = state.talk;
  const size = (n) => (lines[n].label === label || merged.includes(lines[n].label) ? lines[n].text.length : 0);
  const line = lines.reduce((best, _, n) => (size(n) > size(best) ? n : best), 0);
  return go({ recording: state.open, lines: [line, line + 1], start: lines[line].start, end: lines[line].end }, "speakers");
}

function mergeMenu(speaker) {
  const others = state.talk.speakers.filter((other) => other !== speaker);
  const onchange = ({ target }) => {
    const into = others[target.selectedIndex - 1];
    target.selectedIndex = 0;
    const text = `All that ${nameOf(speaker)} says will count as ${nameOf(into)}'s.`;
    confirmFirst("Merge these speakers?", text, "Merge", async () => {
      await edit("merge", speaker, into.label);
      $("confirm").close();
      focusNear($("speaker-list"), `title ${into.label}`);
    });
  };
  const options = ["Merge into…", ...others.map(nameOf)].map((text) => h("option", null, text));
  return others.length > 0 && h("select", { onchange, "data-key": `merge ${speaker.label}`, "aria-label": `Merge ${nameOf(speaker)} into` }, options);
}

function row(speaker, total) {
  const { label, name, suggestion, source, words, seconds, merged } = speaker;
  const share = Math.round((100 * words) / total);
  const key = (verb) => ({ "data-key": `${verb} ${label}` });
  const save = (to) => edit(to ? "rename" : "clear", speaker, to);
  const rename = () => editInPlace(title, "Speaker's name", name ?? "", save);
  const title = h("button.title", { ...key("title"), onclick: rename, dir: "auto", title: "Rename" }, h("span", null, nameOf(speaker)), icon("edit"));
  const guess = source === "votes" && name ? name : !name && suggestion;
  const ontoggle = ({ target }) => void (target.open ? unfolded.add(label) : unfolded.delete(label));
  const quotes = speaker.evidence.map(evidence);
  return h(
    "li.speaker",
    { style: { ...state.talk.colour(label), "--share": `${share}%` } },
    h("div.head", null, title, h("small", null, joined(seconds ? length(seconds) : counted(words, "word"), share ? `${share}%` : "under 1%"))),
    h("div.share"),
    h("small", null, standing(speaker)),
    h(
      "div.tools",
      null,
      guess && action("check", name ? "Confirm" : `Confirm ${guess}`, () => save(guess), key("confirm")),
      action(plays() ? "play" : "text", plays() ? "Listen" : "Read", () => listen(speaker), key("listen")),
      name && source !== "file" && action("close", "Clear name", () => edit("clear", speaker), key("clear")),
      merged.map((other) => action("split", `Set ${other} apart`, () => edit("clear", { label: other }), key("apart"))),
      mergeMenu(speaker),
    ),
    quotes.length > 0 && h("details", { open: unfolded.has(label), ontoggle }, h("summary", key("evidence"), `Evidence (${quotes.length})`), quotes),
  );
}

export function setUpSpeakers() {
  on("talk", ({ isNew }) => {
    if (isNew) {
      unfolded.clear();
      fill($("speaker-list"));
    }
    const { speakers } = state.talk;
    const total = speakers.reduce((sum, { words }) => sum + words, 0) || 1;
    const none = h("li.note", null, "This transcript doesn't say who speaks when.");
    redraw($("speaker-list"), () => (speakers.length ? speakers.map((speaker) => row(speaker, total)) : none));
  });
}
