// Which way of writing is in use, where text is sent, and the form that changes both.

import { openDialog, toast } from "./dialogs.js";
import { $, fill, h } from "./dom.js";
import { get, send } from "./server.js";
import { on, state } from "./state.js";

function show({ model, destinations, shared }) {
  state.model = model;
  const hosts = [...new Set(Object.values(destinations).map((url) => new URL(url).host))];
  const here = shared ? "the server" : "this machine";
  const where = hosts.length ? `Text is sent to ${hosts.join(", ")}` : `Nothing leaves ${here}`;
  $("writing").toggleAttribute("data-sends", hosts.length > 0);
  $("writing-name").textContent = model ?? "No chat model";
  $("writing-where").textContent = where;
  $("model-way").textContent = model
    ? `${model} writes the answers and summaries. Quotes and times always come from the transcript.`
    : "Answers and summaries are made from the recording's own words: instant, private and never invented. A chat model writes more fluent ones.";
  const sent = Object.entries(destinations).map(([what, url]) => `Sent for ${what}: ${url}`);
  fill($("destinations"), (sent.length ? sent : [`${where}.`]).map((text) => h("li", null, text)));
  $("connect").hidden = $("connect").disabled = shared;
  $("model-shared").hidden = !shared;
  $("disconnect").hidden = !model;
}

async function connect({ model, base_url, api_key, context_tokens }) {
  show(await send("PUT", "model", { model, base_url, api_key: api_key || null, context_tokens: context_tokens || null }));
  toast(`Connected to ${model}`);
}

function useService() {
  const { elements } = $("connect").form;
  const service = $("connect").querySelector("[name=service]:checked");
  elements.base_url.value = service.value;
  elements.model.placeholder = `Such as ${service.dataset.example}`;
}

export function setUpModel() {
  $("connect").querySelector(".choice").onchange = useService;
  $("writing").onclick = () => {
    openDialog("model", {}, connect);
    useService();
  };
  $("disconnect").onclick = async () => show(await send("DELETE", "model"));
  on("changed:model", async () => show(await get("model")));
}
