// The line between the chat and the recording, which is dragged to give either more room.

import { $ } from "./dom.js";

const KEY_STEP = 40;

/** In pixels, or null for the usual width. The style sheet keeps it within bounds. */
function setWidth(width) {
  $("talktree").style.setProperty("--recording-width", width ? `${width}px` : null);
  $("divider").ariaValueNow = Math.round((100 * $("recording").offsetWidth) / innerWidth);
  localStorage.setItem("talktree-width", width ?? "");
}

export function setUpDivider() {
  const divider = $("divider");
  setWidth(Number(localStorage.getItem("talktree-width")) || null);
  divider.onpointerdown = (event) => {
    event.preventDefault(); // Or dragging would select text.
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = (event) => void (divider.hasPointerCapture(event.pointerId) && setWidth(innerWidth - event.clientX));
  divider.ondblclick = () => setWidth(null);
  divider.onkeydown = (event) => {
    const step = { ArrowLeft: KEY_STEP, ArrowRight: -KEY_STEP }[event.key];
    if (step) setWidth($("recording").offsetWidth + step);
  };
}
