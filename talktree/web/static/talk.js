// The open recording's lines, speakers and tree, with every line placed on one axis.

import { get } from "./server.js";

const HUES = [165, 40, 255, 335, 95, 205, 295, 15];

export class Talk {
  static async load(recording) {
    const parts = ["lines", "speakers", "tree"].map((part) => get(`recordings/${recording.id}/${part}`));
    return new Talk(recording, ...(await Promise.all(parts)));
  }

  constructor(recording, rows, speakers, tree) {
    this.id = recording.id;
    this.lines = rows.map(([text, speaker, label, start, end, action]) => ({ text, speaker, label, start, end, action }));
    this.speakers = speakers.toSorted((a, b) => b.words - a.words);
    this.tree = tree;
    this.hues = new Map(this.speakers.flatMap((one, n) => [one.label, ...one.merged].map((label) => [label, HUES[n % HUES.length]])));
    this.timed = this.lines.some(({ start }) => start !== null);
    /** Where each line starts: in seconds, or in characters if there are no times. The last entry is the end. */
    this.places = [];
    let place = 0;
    for (const { start, text } of this.lines) {
      if (this.timed) place = Math.max(place, start ?? 0);
      this.places.push(place);
      if (!this.timed) place += text.length;
    }
    this.start = recording.start;
    this.end = Math.max(place, this.start + (this.timed ? recording.duration : 0), 1);
    this.places.push(this.end);
  }

  /** The line that is spoken at a place. Of lines that share a time, the first. */
  lineAt(place) {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.places[middle] <= place) low = middle;
      else high = middle - 1;
    }
    while (low && this.places[low - 1] === this.places[low]) low--;
    return low;
  }

  /** How far through the recording a place is, from 0 to 1. */
  share(place) {
    return (place - this.start) / (this.end - this.start || 1);
  }

  percent(line) {
    return 100 * this.share(this.places[line]);
  }

  colour(label) {
    return { "--hue": this.hues.get(label) ?? HUES[0] };
  }
}
