// The chat model's work in the background: its progress, the time left, and a way to stop it.

import { $, action, h, refill, tool } from "./dom.js";
import { counted, joined } from "./format.js";
import { get, send } from "./server.js";
import { emit, on, state } from "./state.js";

let status = { recording: null, waiting: [] };

export const isQueued = (id) => status.recording === id || status.waiting.includes(id);

function timeLeft(seconds) {
  if (seconds === null) return "";
  if (seconds < 60) return "under a minute left";
  return `about ${seconds < 5400 ? counted(Math.round(seconds / 60), "minute") : counted(Math.round(seconds / 3600), "hour")} left`;
}

function draw() {
  const { recording, stage, share, seconds_left: seconds, waiting, error } = status;
  const stop = tool("close", error ? "Dismiss" : "Stop the model's work", () => send("DELETE", "upgrades"), { "data-key": "stop" });
  const retry = waiting.length > 0 && action(null, "Try again", () => send("POST", "upgrades", { recordings: [] }));
  $("background-work").hidden = !recording && !error;
  $("background-work").className = "job";
  refill(
    $("background-work"),
    h("b", null, state.recordings.get(recording)?.title ?? "The model has stopped"),
    stop,
    error
      ? h("p.problem", null, error, " ", retry)
      : [
          h("progress", { value: share, "aria-label": stage }),
          h("small", null, joined(stage, waiting.length && `${waiting.length} more waiting`, timeLeft(seconds))),
        ],
  );
}

export function setUpUpgrades() {
  on("changed:upgrades", async () => {
    const before = [status.recording, ...status.waiting].join();
    status = await get("upgrades");
    draw();
    if (before !== [status.recording, ...status.waiting].join()) emit("upgrades");
  });
}
