// The dialog for the terms that the transcriber expects, and the voices that are known again.

import { $, action, fill, h, tool } from "./dom.js";
import { counted } from "./format.js";
import { get, send } from "./server.js";
import { openSheet } from "./sheet.js";
import { state } from "./state.js";

function termsPart() {
  const collections = [...new Set([...state.recordings.values()].map(({ collection }) => collection))].filter(Boolean).sort();
  const options = collections.map((name) => h("option", { value: name, selected: name === state.scope.collection }, name));
  const where = h("select", { "aria-label": "Vocabulary of", hidden: !collections.length, onchange: load }, h("option", { value: "" }, "The whole library"), options);
  const field = h("input", { "aria-label": "Names and terms", placeholder: "Siobhán, Kubernetes, Q3 OKRs", autofocus: true, dir: "auto" });
  const list = h("ul.terms");

  function show(terms) {
    fill(list, terms.map((term) => h("li", null, h("span", { dir: "auto" }, term), tool("close", `Remove ${term}`, () => edit("remove", [term])))));
  }
  async function load() {
    show(await get("vocabulary", { collection: where.value || null }));
  }
  async function edit(edit, terms) {
    show(await send("POST", "vocabulary", { edit, terms, collection: where.value || null }));
    field.focus();
  }
  async function add() {
    await edit("add", field.value.split(","));
    field.value = "";
  }

  load();
  return [
    h("div.row", null, h("h3.grow", null, "Names and terms"), where),
    h("small", null, "The transcriber expects these in the audio that you add from now on."),
    h("div.row", null, field, h("button.button.primary", { onclick: add }, "Add")),
    list,
  ];
}

function voicesPart() {
  const list = h("ul.voices");
  async function load() {
    const people = Map.groupBy(await get("voiceprints"), ({ name }) => name);
    const rows = [...people].map(([name, prints]) => {
      const source = prints.length > 1 ? counted(prints.length, "recording") : state.recordings.get(prints[0].recording)?.title;
      const forget = () => send("DELETE", "voiceprints", { name }).then(load);
      return h("li.row", null, h("b", { dir: "auto" }, name), h("small.grow", { dir: "auto" }, source), action(null, "Forget", forget, { "aria-label": `Forget ${name}` }));
    });
    fill(list, rows.length ? rows : h("li.note", null, "None yet."));
  }
  load();
  return [
    h("h3", null, "Known voices"),
    h("small", null, "When you name a speaker, later recordings suggest that name for the same voice. Voiceprints stay in this library."),
    list,
  ];
}

export function openVocabulary() {
  if (!$("vocabulary")) openSheet("vocabulary", "Vocabulary and voices", termsPart(), voicesPart());
}
