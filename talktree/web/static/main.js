// Starts the page's parts once Gradio has drawn them.

import { setUpAdding } from "./adding.js";
import { setUpChapters } from "./chapters.js";
import { focusQuestion, setUpChat } from "./chat.js";
import { setUpDialogs } from "./dialogs.js";
import { $ } from "./dom.js";
import { setUpLibrary } from "./library.js";
import { setUpModel } from "./model.js";
import { setUpPlayer, togglePlay } from "./player.js";
import { setUpRecording } from "./recording.js";
import { setUpSpeakers } from "./speakers.js";
import { loadLibrary, showView } from "./state.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTranscript } from "./transcript.js";
import { setUpWelcome } from "./welcome.js";

const PARTS = ["#shelf", "#scope", "#intro", "#messages [role=log]", "#narrow", "#question textarea", "#lines"];

function drawn() {
  return new Promise((resolve) => {
    const check = () => PARTS.every((part) => document.querySelector(part)) && resolve(observer.disconnect());
    const observer = new MutationObserver(check);
    observer.observe(document.body, { childList: true, subtree: true });
    check();
  });
}

function onKey(event) {
  const typing = event.target.closest("input:not([type=range]), textarea, select, dialog");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    showView("chat");
    focusQuestion();
  } else if (event.key === " " && !event.target.closest("button, summary, a, video")) togglePlay();
  else return;
  event.preventDefault();
}

/** `trigger` fires the Gradio events that `page.py` listens to. */
export async function start(trigger) {
  await drawn();
  const parts = [setUpDialogs, setUpLibrary, setUpWelcome, setUpRecording, setUpPlayer, setUpTimeline];
  for (const setUp of [...parts, setUpChapters, setUpTranscript, setUpSpeakers]) setUp();
  for (const button of $("views").children) button.onclick = () => showView(button.value);
  showView("chat");
  addEventListener("keydown", onKey);
  await Promise.all([loadLibrary(), setUpModel()]);
  setUpChat(trigger);
  addEventListener("focus", loadLibrary); // The command line, or someone else, may have added to it.
  $("talktree").dataset.ready = "";
  await setUpAdding();
}
