// Which chat model is in use, where text is sent, and the dialog that changes both.

import { toast } from "./dialogs.js";
import { $, fill, h, latest, refill } from "./dom.js";
import { get, Refusal, retrying, send } from "./server.js";
import { on, state } from "./state.js";

const BUILTIN = { id: "builtin", name: "Built-in" };
const EXAMPLES = { azure: "https://NAME.openai.azure.com", other: "http://localhost:8080/v1" };
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const POLL_MS = 500;

let status, pollTimer;
/** The chosen server's models, and the requests under way for those and for connecting. */
let listed = [];
let listing, connecting;

const fields = () => $("connect").form.elements;
const provider = () => status.providers.find(({ id }) => id === fields().provider.value) ?? BUILTIN;
const serverForm = () => ({ base_url: fields().base_url.value, api_key: fields().api_key.value || null });
const keyInUse = () => status.form.has_key && fields().base_url.value === status.form.base_url;
const modelName = () => (status.builtin ? status.offer.name : status.model?.replace(/^.*[\\/](.*)\.gguf$/, "$1"));
const parsed = (url) => (URL.canParse(url) ? new URL(url) : null);

const load = latest(() => retrying(() => get("model")));

function setProblem(text) {
  const problem = $("model").querySelector(".problem");
  problem.textContent = text ?? "";
  if (text) problem.scrollIntoView({ block: "nearest" });
}

async function refresh() {
  const found = await load();
  if (found) show(found);
}

function show(found) {
  const wasDownloading = status?.stage;
  status = found;
  state.model = status.model;
  showCurrent();
  showOffer();
  if ($("model").open) showProgress();
  clearTimeout(pollTimer);
  if (status.stage) pollTimer = setTimeout(refresh, POLL_MS);
  else if (wasDownloading && status.problem) ($("model").open ? setProblem : (text) => toast(text, 12))(status.problem);
  else if (wasDownloading && status.builtin) connected();
}

function showCurrent() {
  const { model, destinations, shared, context, stage } = status;
  const hosts = [...new Set(Object.values(destinations).map((url) => new URL(url).host))];
  const where = hosts.length ? `Text is sent to ${hosts.join(", ")}` : `Nothing leaves ${shared ? "the server" : "this machine"}`;
  $("writing").toggleAttribute("data-sends", hosts.length > 0);
  $("writing-name").textContent = modelName() ?? "No chat model";
  $("writing-where").textContent = stage ?? (status.awaits_key ? `Enter the key for ${status.form.model}` : where);
  $("model-way").textContent = model
    ? `${modelName()} is in use. Quotes and times always come from the transcript.`
    : "With no model, answers and notes are made of the recording's own words.";
  const facts = Object.entries(destinations).map(([what, url]) => `${what}: sent to ${url}`);
  if (context) facts.push(`Context: ${context}.`);
  fill($("destinations"), facts.map((text) => h("li", null, text)));
  $("connect").hidden = $("connect").disabled = shared;
  $("model-shared").hidden = !shared;
  $("disconnect").hidden = !model && !status.awaits_key;
}

function showOffer() {
  const { name, ready, download, fallback, memory } = status.offer;
  const size = ready ? "already downloaded" : download && `${download} download`;
  for (const offer of document.querySelectorAll(".model-offer")) {
    offer.hidden = Boolean(status.model || status.shared || status.stage || status.awaits_key);
    offer.querySelector("button").textContent = `Use the built-in model${size ? ` (${size})` : ""}`;
  }
  $("builtin-about").textContent = `${name} runs on this machine, with no key. It writes titles, minutes and summaries in the background.`;
  $("builtin-needs").textContent = [
    ready && "It is already downloaded.",
    download && `It is downloaded once from huggingface.co: ${download}, or ${fallback} if its compact file isn't available.`,
    memory && `It needs ${memory} of memory while it works.`,
  ].filter(Boolean).join(" ");
}

function showProgress() {
  const stage = connecting ? `Waiting for ${fields().model.value} to reply` : status.stage;
  const percent = stage?.match(/(\d+)%$/)?.[1];
  const bar = $("model-progress").querySelector("progress");
  $("model-progress").hidden = !stage;
  $("model-stage").textContent = stage ?? "";
  if (percent) bar.value = percent / 100;
  else bar.removeAttribute("value");
  const { ready, download } = status.offer;
  const builtin = provider() === BUILTIN;
  $("model-connect").disabled = builtin && Boolean(status.stage || status.builtin);
  $("model-connect").textContent = !builtin ? "Test and connect" : status.builtin ? "In use" : ready ? "Use it" : `Download ${download ?? "it"} and use it`;
}

function showDestination() {
  const url = parsed(fields().base_url.value);
  const builtin = provider() === BUILTIN;
  const local = builtin || LOOPBACK.test(url?.hostname);
  const plain = !local && url?.protocol === "http:" ? ", unencrypted" : "";
  const onward = provider().id === "openrouter" ? ", which passes them on to the model's provider" : "";
  $("model-where").toggleAttribute("data-leaves", !local);
  $("model-where").textContent = builtin
    ? "Your questions and transcripts stay on this machine."
    : `Your questions and transcripts will be sent to ${url?.host ?? "this address"}${local ? ", on this machine" : plain}${onward}.`;
  fields().api_key.placeholder = keyInUse() ? "The one in use" : provider().hosted ? "" : "If the server needs one";
}

function showList() {
  const typed = fields().model.value;
  const shown = listed.includes(typed) ? listed : listed.filter((name) => name.toLowerCase().includes(typed.toLowerCase()));
  const pick = (name) => () => {
    fields().model.value = name;
    showList();
    $("model-connect").focus();
  };
  refill($("model-list"), shown.map((name) => h("button", { type: "button", "data-key": name, "aria-pressed": String(name === typed), onclick: pick(name) }, name)));
}

async function listModels() {
  listing?.abort();
  const note = (text, ...more) => fill($("model-list-note"), text, more);
  const again = () => h("button.link", { type: "button", onclick: listModels }, "Look again");
  if (provider() === BUILTIN || !parsed(fields().base_url.value)) return note("");
  if (provider().id === "azure") return note("As the model, type the name of your deployment.");
  if (provider().hosted && !fields().api_key.value && !keyInUse()) return note("Enter your key to see the models.", again());
  const { signal } = (listing = new AbortController());
  note("Asking for its models…");
  try {
    listed = await send("POST", "model/list", serverForm(), signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    listed = [];
    showList();
    return note(error.message, again());
  }
  if (listed.length === 1) fields().model.value ||= listed[0];
  showList();
  if (listed.length) note("");
  else note("This server lists no chat models. Download or load one there.", again());
}

/** Fill the form for the ticked provider. A key that was typed for one is never carried over to another. */
function chooseProvider() {
  stopConnecting();
  const chosen = provider();
  const given = chosen.id === status.form.provider ? status.form : {};
  const { base_url, api_key, keep_key, model, context_tokens } = fields();
  base_url.value = given.base_url ?? chosen.url ?? "";
  base_url.placeholder = EXAMPLES[chosen.id] ?? "";
  base_url.closest("label").hidden = Boolean(chosen.hosted && chosen.url);
  [api_key.value, keep_key.checked] = ["", Boolean(given.keep_key)];
  [model.value, context_tokens.value] = [given.model ?? "", given.context_tokens ?? ""];
  $("model-builtin").hidden = chosen !== BUILTIN;
  $("model-server").hidden = $("model-server").disabled = chosen === BUILTIN;
  setProblem(chosen === BUILTIN ? status.problem : "");
  listed = [];
  showList();
  showDestination();
  showProgress();
  listModels();
}

function stopConnecting() {
  connecting?.abort();
  connecting = null;
  showProgress();
}

function connected() {
  $("model").close();
  toast(`Connected to ${modelName()}. Context: ${status.context}.`, 6);
}

async function connect(event) {
  event.preventDefault();
  stopConnecting();
  setProblem("");
  if (provider() === BUILTIN) {
    status.stage = "Starting";
    return show(await send("POST", "model/builtin"));
  }
  const { model, context_tokens, keep_key } = fields();
  const form = { ...serverForm(), model: model.value, context_tokens: context_tokens.value || null, keep_key: keep_key.checked };
  const { signal } = (connecting = new AbortController());
  showProgress();
  try {
    const found = await send("PUT", "model", form, signal);
    status.stage = null;
    show(found);
    connected();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    setProblem(error.message);
  }
  stopConnecting();
}

async function open(id) {
  await refresh();
  const radio = ({ id, name }) => h("label", null, h("input", { type: "radio", name: "provider", value: id }), name);
  fill($("providers"), [BUILTIN, ...status.providers].map(radio));
  fields().provider.value = id || status.form.provider;
  $("model").showModal();
  if (!status.shared) chooseProvider();
  $("providers").querySelector(":checked").focus();
}

export function setUpModel() {
  const { base_url, api_key, model } = fields();
  $("writing").onclick = () => open();
  document.addEventListener("click", ({ target }) => {
    const opener = target.closest?.("[data-open-model]");
    if (opener) open(opener.dataset.openModel);
  });
  $("providers").onchange = chooseProvider;
  $("connect").form.onsubmit = connect;
  base_url.oninput = showDestination;
  base_url.onchange = api_key.onchange = listModels;
  api_key.onpaste = () => setTimeout(listModels);
  model.oninput = showList;
  $("model-cancel").onclick = async () => (connecting ? stopConnecting() : show(await send("DELETE", "model/builtin")));
  $("disconnect").onclick = async () => {
    stopConnecting();
    show(await send("DELETE", "model"));
    $("model").close();
  };
  $("model").addEventListener("close", () => {
    listing?.abort();
    stopConnecting();
  });
  on("changed:model", refresh);
}
