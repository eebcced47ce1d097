// Starts the parts of the page that deal with sound: the microphone, the vocabulary and known voices.

import { offerLeftRecordings, record } from "./microphone.js";
import { openVocabulary } from "./vocabulary.js";

export function setUpAudio() {
  const ways = { record, words: openVocabulary };
  addEventListener("click", (event) => ways[event.target.closest?.("[data-audio]")?.dataset.audio]?.());
  offerLeftRecordings();
}
