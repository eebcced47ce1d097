// Dialogs and passing notices.

import { $, h } from "./dom.js";
import { Refusal } from "./server.js";

let toastTimer;

export function toast(text, seconds = 3) {
  $("toast").textContent = text;
  $("toast").togglePopover(false);
  $("toast").togglePopover(true); // Shown anew, it lies above an open dialog.
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").togglePopover(false), seconds * 1000);
}

/** Show a dialog with these values in its fields. It closes once `submit`, which is given them, succeeds. */
export function openDialog(id, values = {}, submit) {
  const [dialog, form, problem] = [$(id), $(id).querySelector("form"), $(id).querySelector(".problem")];
  form.reset();
  problem.textContent = "";
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value ?? "";
  form.onsubmit = async (event) => {
    if (event.submitter?.hasAttribute("formaction")) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    [form.ariaBusy, problem.textContent] = ["true", ""];
    try {
      await submit(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
    } finally {
      form.ariaBusy = null;
    }
  };
  dialog.showModal();
}

export function confirmFirst(title, text, verb, act) {
  [$("confirm-title").textContent, $("confirm-text").textContent, $("confirm-yes").textContent] = [title, text, verb];
  openDialog("confirm", {}, act);
}

export async function copy(text) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // A page that is shared over plain HTTP has no clipboard API.
    const field = h("textarea", null, text);
    (document.querySelector("dialog[open]") ?? document.body).append(field);
    field.select();
    document.execCommand("copy");
    field.remove();
  }
  toast("Copied");
}

export function setUpDialogs() {
  for (const dialog of document.querySelectorAll("#shell dialog")) {
    dialog.onclick = (event) => void (event.target.closest("[data-close]") && dialog.close());
    dialog.onclose = () => dialog.querySelectorAll("[type=password]").forEach((field) => (field.value = ""));
  }
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    toast(event.reason.message, 8);
  });
}
