// A dialog that a script builds, and that leaves the page when it is closed.

import { $, h, tool } from "./dom.js";

export function openSheet(id, title, ...content) {
  const heading = h("h2", { id: `${id}-title`, dir: "auto" }, title);
  const form = h("form", { onsubmit: (event) => event.preventDefault() }, h("header", null, heading, tool("close", "Close", () => dialog.close())), content);
  const dialog = h("dialog", { id, "aria-labelledby": heading.id }, form);
  dialog.addEventListener("close", () => dialog.remove());
  $("shell").append(dialog);
  dialog.showModal();
  return dialog;
}
