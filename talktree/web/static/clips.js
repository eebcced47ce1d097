// Short parts of a recording: saved as a file, or played without opening the recording.

import { toast } from "./dialogs.js";
import { tool } from "./dom.js";
import { download } from "./recording.js";
import { fetchFile } from "./server.js";
import { state } from "./state.js";

let aside;

export async function saveClip(recording, start, end) {
  toast("Making the clip…", 600);
  await download(await fetchFile(`recordings/${recording}/clip`, { start, end }));
  toast("The clip is in your downloads");
}

/** Null where there is nothing to cut. */
export function clipButton(recording, start, end) {
  if (!state.recordings.get(recording)?.media || start === null || !(end > start)) return null;
  return tool("scissors", "Save as a clip", () => saveClip(recording, start, end));
}

export function playQuote({ recording, start, end }) {
  for (const other of [aside, ...document.querySelectorAll("audio, video")]) other?.pause();
  aside = new Audio(`page/recordings/${recording}/media#t=${start},${end ?? start + 5}`);
  aside.play().catch((error) => error.name === "AbortError" || toast("Its audio or video is missing."));
}
