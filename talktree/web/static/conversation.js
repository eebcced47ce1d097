// Fetches the conversation on screen, follows its answer, and hands its messages to Gradio's chatbot.

import { toast } from "./dialogs.js";
import { $, h } from "./dom.js";
import { Refusal, Unreachable, connection, retrying, send, stream } from "./server.js";

/** The questions that have no answer yet, by conversation. They are sent again after a reload or a lost connection. */
const unanswered = JSON.parse(sessionStorage.getItem("talktree-unanswered")) ?? {};
/** On screen: the messages of each stored turn (null until they have come), and those of the turn after them. */
let shown = { id: null, history: null, reply: [] };
/** The call that is under way, if any. */
let call = null;
let redraw;
let drawing = null;

function keepUnanswered(id, question) {
  if (question) unanswered[id] = question;
  else delete unanswered[id];
  sessionStorage.setItem("talktree-unanswered", JSON.stringify(unanswered));
}

/** A question with a line of our own under it, as the server would draw them. */
function localTurn(question, answer) {
  return [
    { role: "user", content: h("p.asked", { dir: "auto" }, question).outerHTML },
    { role: "assistant", content: answer.outerHTML },
  ];
}

const waiting = (question, text) => localTurn(question, h("div.answer.working", null, h("p.steps", null, text)));

function failed(question, text) {
  const again = h("button.link", { name: "ask", value: question }, "Ask again");
  return localTurn(question, h("div.answer", null, h("p.problem", null, `${text} `, again)));
}

function draw(changes) {
  shown = { ...shown, ...changes };
  redraw();
}

function onFrame(frame, mine) {
  if (frame.problem) throw new Refusal(frame.problem);
  if (frame.history) {
    mine.isAnswering = mine.hasArrived = frame.reply.length > 0;
    // A stopped or failed turn isn't stored. It stays on screen until something follows it.
    const keep = mine.isRefresh && !frame.reply.length && frame.history.length === shown.history?.length;
    draw({ history: frame.history, reply: keep ? shown.reply : frame.reply });
    mine.isRefresh = keep;
    if (unanswered[shown.id]) keepUnanswered(shown.id, { ...unanswered[shown.id], earlier: frame.history.length - (mine.isAnswering ? 0 : 1) });
    if (mine.isStopping) stop();
  } else if (frame.reply) draw({ reply: frame.reply });
  else if (frame.answered) {
    draw({ history: [...shown.history, shown.reply], reply: [] });
    keepUnanswered(shown.id, null);
  }
}

async function readFrames(mine) {
  const { signal } = mine.controller;
  signal.throwIfAborted();
  try {
    for await (const frame of stream("chat", { conversation: shown.id, ...unanswered[shown.id] }, signal)) onFrame(frame, mine);
  } catch (error) {
    signal.throwIfAborted();
    mine.hasArrived = false;
    const asked = unanswered[shown.id];
    if (asked && error instanceof Unreachable) draw({ reply: waiting(asked.question, "Waiting for the connection") });
    throw error;
  }
}

async function load({ isRefresh = false } = {}) {
  call?.controller.abort();
  const { id } = shown;
  const mine = (call = { controller: new AbortController(), isRefresh, isAnswering: id in unanswered });
  $("chat").toggleAttribute("data-busy", true);
  try {
    await retrying(() => readFrames(mine));
  } catch (error) {
    if (mine !== call) return;
    if (!(error instanceof Refusal)) throw error;
    if (unanswered[id]) draw({ history: shown.history ?? [], reply: failed(unanswered[id].question, error.message) });
    else {
      draw({ history: shown.history ?? [] });
      toast(error.message, 8);
    }
  } finally {
    if (mine === call) finish();
  }
}

function finish() {
  const { isOutdated } = call;
  call = null;
  keepUnanswered(shown.id, null);
  $("chat").toggleAttribute("data-busy", false);
  if (isOutdated) refresh();
}

export const isAnswering = () => Boolean(call?.isAnswering);

/** Show a conversation. The one on screen is hidden until it has come. A new one has no id yet. */
export function show(id) {
  call?.controller.abort();
  call = null;
  $("chat").toggleAttribute("data-busy", false);
  $("chat").dataset.stale = id ? "loading" : "new";
  draw({ id, history: id ? null : [], reply: unanswered[id] ? waiting(unanswered[id].question, "Thinking") : [] });
  if (id) load();
}

/** Read the conversation again, since a name, a recording or a turn in it may have changed. */
export function refresh({ dropUnsaved = false } = {}) {
  if (call) call.isOutdated = true;
  else if (shown.id) load({ isRefresh: !dropUnsaved });
}

/** `asked` holds the question and its scope. */
export function submit(id, asked) {
  keepUnanswered(id, { ...asked, earlier: shown.history?.length });
  draw({ id, reply: waiting(asked.question, "Thinking") });
  load();
}

export function stop() {
  if (!isAnswering()) return;
  call.isStopping = true; // If the question hasn't arrived yet, it is stopped as soon as it does.
  if (call.hasArrived) return send("DELETE", `chat/${encodeURIComponent(shown.id)}`);
  if (connection.isUp || !unanswered[shown.id]) return;
  call.controller.abort();
  draw({ reply: failed(unanswered[shown.id].question, "Stopped.") });
  finish();
}

/** `trigger` fires the Gradio event that asks for `messages()`, and then calls `drawn()`. */
export function connectChatbot(trigger) {
  redraw = () => trigger("change");
  return {
    messages() {
      drawing = shown;
      const all = [...(shown.history ?? []).flat(), ...shown.reply];
      return all.map(({ role, content }) => ({ role, metadata: null, options: null, content: [{ type: "text", text: content }] }));
    },
    drawn() {
      if (drawing.id === shown.id && (drawing.history || drawing.reply.length)) delete $("chat").dataset.stale;
    },
  };
}
