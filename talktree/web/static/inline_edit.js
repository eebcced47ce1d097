// Lists whose rows are edited in place. Neither a redraw nor a failure takes what was typed, or the focus.

import { fill, focusOn, h } from "./dom.js";
import { Refusal } from "./server.js";

/** For each list that has a field open, the redraw that waits for it to close. */
const waiting = new Map();

/** Fill `list` with `rows()`. Controls have a `data-key` of "verb row", and the focus stays on that key or in that row. */
export function redraw(list, rows) {
  if (list.querySelector("input.inline")) return void waiting.set(list, rows);
  const key = list.contains(document.activeElement) && document.activeElement.closest("[data-key]")?.dataset.key;
  fill(list, rows());
  if (key) focusNear(list, key);
}

export function focusNear(list, key) {
  const hasFocus = () => list.contains(document.activeElement);
  focusOn(list, key);
  if (!hasFocus()) focusOn(list, key.replace(/^\S+/, "title"));
  if (!hasFocus()) list.querySelector("[data-key]")?.focus({ preventScroll: true });
}

/** Swap an element for a text field. Enter or leaving it saves, and Escape gives up. It stays open until it is saved. */
export function editInPlace(element, label, value, save) {
  const field = h("input.inline", { "aria-label": label, value, dir: "auto", "data-key": element.dataset.key });
  const problem = h("p.problem.unsaved", { role: "alert" });
  const close = () => {
    const hadFocus = document.activeElement === field;
    field.onblur = null;
    problem.remove();
    field.replaceWith(element);
    if (hadFocus) element.focus();
    for (const [list, rows] of [...waiting]) {
      waiting.delete(list);
      redraw(list, rows);
    }
  };
  const finish = async () => {
    if (field.readOnly) return;
    field.readOnly = true;
    try {
      if (field.value.trim() !== value) await save(field.value.trim());
      close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = `Not saved. ${error.message}`;
      field.parentElement?.after(problem);
    } finally {
      field.readOnly = false;
    }
  };
  field.onblur = () => document.hasFocus() && finish(); // Looking something up in another window saves nothing.
  field.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    return event.key === "Enter" ? finish() : close();
  };
  element.replaceWith(field);
  field.focus();
  field.select();
}
