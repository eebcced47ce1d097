// Starts the page's parts once Gradio has drawn them.

import { followChanges } from "./changes.js";
import { focusQuestion } from "./chat.js";
import { confirmFirst } from "./dialogs.js";
import { $ } from "./dom.js";
import { togglePlay } from "./player.js";
import { showView } from "./state.js";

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

function confirmSignOut(event) {
  event.preventDefault();
  const text = "This browser's chats can't be opened again afterwards, so copy any that you want to keep. The recordings stay.";
  confirmFirst("Sign out?", text, "Sign out", () => {
    localStorage.removeItem("talktree");
    sessionStorage.clear();
    event.target.submit();
  });
}

/** Every function named `setUp…` that a script in this folder exports. `head.html` lists the scripts. */
async function setUpFunctions() {
  const links = [...document.querySelectorAll("link[rel=modulepreload][href*='page/static/']")];
  const scripts = await Promise.all(links.map(({ href }) => import(href)));
  return scripts.flatMap((script) => Object.keys(script).filter((name) => name.startsWith("setUp")).map((name) => script[name]));
}

/** `trigger` fires the Gradio events that `page.py` listens to. */
export async function start(trigger) {
  await drawn();
  for (const setUp of await setUpFunctions()) setUp(trigger);
  for (const button of $("views").children) button.onclick = () => showView(button.value);
  showView("chat");
  $("sign-out")?.addEventListener("submit", confirmSignOut);
  addEventListener("keydown", onKey);
  await followChanges();
}
