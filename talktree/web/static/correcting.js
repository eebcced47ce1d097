// Correcting the transcript's words: one line and its speaker, or every match of a phrase.

import { clipButton } from "./clips.js";
import { openDialog, toast } from "./dialogs.js";
import { $, action, fill, h, latest } from "./dom.js";
import { afterEdit } from "./editing.js";
import { clock, joined } from "./format.js";
import { play } from "./player.js";
import { plays } from "./recording.js";
import { Refusal, get, send } from "./server.js";
import { state } from "./state.js";

const TYPING_MS = 250;
const CONTEXT_CHARACTERS = 45;
/** The sound-alike words that the visitor has ticked. */
let ticked = new Set();
let typing;

const matches = (count) => `${count.toLocaleString()} match${count === 1 ? "" : "es"}`;

function turnAround(lines, line) {
  let [first, stop] = [line, line + 1];
  while (lines[first - 1]?.speaker === lines[line].speaker) first--;
  while (lines[stop]?.speaker === lines[line].speaker) stop++;
  return [first, stop];
}

export function editLine(line) {
  const { id, lines, speakers } = state.talk;
  const { text, speaker, start, end, action: isAction } = lines[line];
  if (isAction) return toast("That is something done on a screen, so it can't be edited.");
  const turn = turnAround(lines, line);
  fill($("line-speakers"), speakers.map(({ name, label }) => h("option", { value: name ?? label })));
  fill($("line-tools"), plays() && start !== null && action("play", `Listen at ${clock(start)}`, () => play(start, end)), clipButton(id, start, end));
  $("line-turn").textContent = `Give them the whole turn of ${turn[1] - turn[0]} lines`;
  const showTurn = () => ($("line-turn").parentElement.hidden = turn[1] - turn[0] < 2 || $("line-speaker").value.trim() === (speaker ?? ""));
  $("line-speaker").oninput = showTurn;
  $("line-speaker").placeholder = speaker ?? "Unknown";
  openDialog("line", { text, speaker }, async (given) => {
    const to = given.speaker.trim();
    if (to && to !== speaker) await send("POST", `recordings/${id}/lines/speaker`, { lines: given.turn ? turn : [line, line + 1], speaker: to });
    if (given.text.trim() !== text) await send("PUT", `recordings/${id}/lines/${line}`, { text: given.text, was: text });
    await afterEdit();
  });
  showTurn();
  $("line").addEventListener("close", () => $("lines").focus({ preventScroll: true }), { once: true });
}

function asked() {
  const { old, by, match_case, whole_collection } = $("replace").querySelector("form").elements;
  return { old: old.value.trim(), new: by.value.trim(), match_case: match_case.checked, whole_collection: whole_collection.checked };
}

function occurrence({ recording, line, start, before, text, after }, replacement) {
  const where = joined(recording !== state.open && state.recordings.get(recording)?.title, start === null ? `Line ${line + 1}` : clock(start));
  const lead = before.length > CONTEXT_CHARACTERS ? `…${before.slice(-CONTEXT_CHARACTERS).replace(/^\S* /, "")}` : before;
  const rest = after.length > CONTEXT_CHARACTERS ? `${after.slice(0, CONTEXT_CHARACTERS).replace(/ \S*$/, "")}…` : after;
  const change = replacement ? [h("del", null, text), h("ins", null, replacement)] : h("mark", null, text);
  return h("li", null, h("small", null, where), h("span", { dir: "auto" }, lead, change, rest));
}

const fetchPreview = latest(async (query) => (query.old ? get(`recordings/${state.open}/replace`, query) : { count: 0, matches: [], alikes: [] }));

async function preview() {
  const query = asked();
  const found = await fetchPreview(query).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    $("replace").querySelector(".problem").textContent = error.message;
  });
  if (!found) return;
  $("replace").querySelector(".problem").textContent = "";
  ticked = new Set(found.alikes.map(({ text }) => text).filter((text) => ticked.has(text)));
  const showTotal = () => {
    const total = found.alikes.reduce((sum, { text, count }) => sum + count * ticked.has(text), found.count);
    $("replace-all").textContent = total ? `${query.new ? "Replace" : "Delete"} ${matches(total)}` : "Replace";
  };
  const alike = ({ text, count, examples }) => {
    const onchange = ({ target }) => showTotal(target.checked ? ticked.add(text) : ticked.delete(text));
    const box = h("input", { type: "checkbox", checked: ticked.has(text), onchange });
    return h("li", null, h("label.tick", null, box, h("b", { dir: "auto" }, text), h("small", null, matches(count))), h("ul", null, examples.map((one) => occurrence(one))));
  };
  const more = found.count - found.matches.length;
  $("replace-count").textContent = query.old && (found.count ? matches(found.count) : "No whole word matches");
  fill($("replace-matches"), found.matches.map((one) => occurrence(one, query.new)), more > 0 && h("li.note", null, `and ${more.toLocaleString()} more`));
  fill($("replace-alikes"), found.alikes.map(alike));
  $("replace-alikes").parentElement.hidden = !found.alikes.length;
  showTotal();
}

async function showRemembered(id) {
  const forget = (old) => send("DELETE", `recordings/${id}/replacements`, { old }).then(() => showRemembered(id)).then(() => $("replace-all").focus());
  const rules = await get(`recordings/${id}/replacements`);
  const row = (rule) => h("li", null, h("span", { dir: "auto" }, `${rule.old} → ${rule.new || "nothing"}`), action(null, "Forget", () => forget(rule.old), { "aria-label": `Forget ${rule.old}` }));
  fill($("remembered"), rules.map(row));
  $("remembered").parentElement.hidden = !rules.length;
}

function openReplace() {
  const { id, collection } = state.recordings.get(state.open);
  const selection = getSelection();
  const selected = $("lines").contains(selection.anchorNode) && String(selection).trim();
  for (const name of $("replace").querySelectorAll(".collection")) name.textContent = collection;
  $("replace-collection").hidden = !collection;
  ticked = new Set();
  openDialog("replace", { old: selected || $("find").value.trim() }, async ({ remember }) => {
    const query = asked();
    const count = await send("POST", `recordings/${id}/replace`, { ...query, old: [query.old, ...ticked], remember: Boolean(remember) });
    if (!count && !remember) throw new Refusal("Nothing matches, so nothing was changed.");
    await afterEdit();
    toast(`Replaced ${matches(count)}`);
  });
  if (asked().old) $("replace").querySelector("[name=by]").focus();
  return Promise.all([preview(), showRemembered(id)]);
}

export function setUpCorrecting() {
  $("open-replace").onmousedown = (event) => event.preventDefault(); // The selected words are the ones to replace.
  $("open-replace").onclick = openReplace;
  $("replace").oninput = ({ target }) => {
    if (!target.name || target.name === "remember") return;
    clearTimeout(typing);
    typing = setTimeout(preview, TYPING_MS);
  };
  $("line-text").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
}
