// Transcriptions that are under way: their first minutes can be read, played and searched.

import { $, action, fill, h, icon } from "./dom.js";
import { clock, counted, folded, joined, length } from "./format.js";
import { choose } from "./library.js";
import { Refusal, get, send } from "./server.js";
import { openSheet } from "./sheet.js";
import { loadLibrary, state } from "./state.js";

const POLL_MS = 1000;
/** The card of each draft, by id, and the reader that is open. */
const cards = new Map();
let reader, timer;

function status({ running, reached, duration, seconds_left }) {
  const left = seconds_left > 5 ? `about ${length(Math.ceil(seconds_left / 5) * 5)} left` : "nearly done";
  return joined(`${clock(reached)} of ${clock(duration)}`, running ? left : "stopped: add the file again to go on");
}

function cardFor(draft) {
  const [name, note, read] = [h("b", { dir: "auto" }, draft.source), h("small"), action(null, "Read it so far", () => openReader(latest))];
  const discard = action(null, "Discard", () => send("DELETE", `drafts/${draft.id}`).then(poll));
  const element = h("li.job.sound.draft", null, name, note, h("div.row", null, read, discard));
  let latest = draft;
  return {
    element,
    show(draft) {
      latest = draft;
      [note.textContent, discard.hidden] = [status(draft), draft.running];
      // It goes on from the card of its job, if this visitor started one.
      const job = [...$("jobs").querySelectorAll(".job:not(.sound)")].find((card) => card.querySelector("b")?.textContent === draft.source);
      const own = draft.running && job;
      element.classList.toggle("follows", Boolean(own));
      if (own && job.nextSibling !== element) job.after(element);
      else if (!element.isConnected) $("jobs").append(element);
    },
  };
}

function openReader(draft) {
  const source = `page/drafts/${draft.id}/media`;
  const player = h("audio", { controls: true, preload: "metadata", src: source });
  const search = h("input", { type: "search", placeholder: "Search what is transcribed", "aria-label": "Search what is transcribed", oninput: filter });
  const [note, found, list] = [h("p.note", { role: "status" }), h("small"), h("ol.scroll")];
  const dialog = openSheet("draft", draft.source, note, player, h("label.search", null, icon("search"), search), found, list);
  let [rows, reached] = [[], null];

  function filter() {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    for (const { element, key } of rows) element.hidden = !words.every((word) => key.includes(word));
    found.textContent = words.length ? `${counted(rows.filter(({ element }) => !element.hidden).length, "line")} found` : "";
  }
  function row([text, start]) {
    const play = () => ((player.currentTime = start), player.play().catch(() => {}));
    const element = h("li", null, h("button.moment", { type: "button", onclick: play, "aria-label": `Play from ${clock(start)}` }, clock(start)), h("span", { dir: "auto" }, text));
    return { element, start, key: folded(text) };
  }
  player.onerror = () => void (player.src.endsWith("true") || (player.src = `${source}?sound=true`));
  player.ontimeupdate = () => {
    const now = rows.findLast(({ start }) => start <= player.currentTime + 0.05);
    for (const each of rows) each.element.ariaCurrent = each === now ? "true" : null;
  };
  dialog.addEventListener("close", () => (player.pause(), (reader = null)));

  reader = {
    id: draft.id,
    async show(draft) {
      note.textContent = joined(status(draft), "speakers and chapters come at the end");
      if (reached === (reached = draft.reached)) return;
      const kept = new Map(rows.map((each) => [`${each.start} ${each.key}`, each]));
      rows = (await get(`drafts/${draft.id}/lines`)).map((line) => kept.get(`${line[1]} ${folded(line[0])}`) ?? row(line));
      rows.forEach(({ element }, at) => list.children[at] === element || list.insertBefore(element, list.children[at] ?? null));
      filter();
    },
    async end() {
      reader = null;
      await loadLibrary();
      const open = action(null, "Open it", () => (dialog.close(), choose(draft.id)));
      fill(note, state.recordings.has(draft.id) ? ["It is in the library now. ", open] : "This transcription was given up.");
    },
  };
  return reader.show(draft);
}

async function poll() {
  timer = void clearTimeout(timer);
  try {
    const drafts = new Map((await get("drafts")).filter(({ reached }) => reached).map((draft) => [draft.id, draft]));
    for (const [id, card] of cards) if (!drafts.has(id)) (card.element.remove(), cards.delete(id));
    for (const [id, draft] of drafts) (cards.get(id) ?? cards.set(id, cardFor(draft)).get(id)).show(draft);
    if (reader) await (drafts.has(reader.id) ? reader.show(drafts.get(reader.id)) : reader.end());
    if ([...drafts.values()].some(({ running }) => running) || $("jobs").querySelector("progress")) pollSoon();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error; // The job's own card says so if the server is gone.
    pollSoon(5 * POLL_MS);
  }
}

function pollSoon(delay = POLL_MS) {
  timer ??= setTimeout(poll, delay);
}

export function setUpDrafts() {
  new MutationObserver(() => pollSoon()).observe($("jobs"), { childList: true });
  addEventListener("focus", poll); // The command line may have started one.
  poll();
}
