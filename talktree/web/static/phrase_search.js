// Finds a phrase in a transcript, whatever its case, accents, quotation marks and the punctuation between its words.

const PLAIN = { "’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "–": "-", "‑": "-" };
const GAP = "[\\s\\p{P}]";
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The same length as `text`, so that a match's place in it is its place in `text`. */
function plain(text) {
  return text.replace(/[A-Z]+|[^\0-\x7f]/gu, (letters) => {
    const base = PLAIN[letters] ?? letters.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
    return base.length === letters.length ? base : letters;
  });
}

function patternOf(query) {
  const letter = (one) => one.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&") + (UNSPACED.test(one) ? "\\n?" : "[\\u0300-\\u036f]*");
  const words = plain(query.normalize("NFC")).split(new RegExp(`${GAP}*\\s${GAP}*`, "u")).filter(Boolean);
  return words.length ? new RegExp(words.map((word) => [...word].map(letter).join("")).join(`${GAP}+`), "gu") : null;
}

export class Finder {
  constructor(lines) {
    this.text = plain(lines.map(({ text }) => text).join("\n"));
    this.starts = [0];
    for (const { text } of lines) this.starts.push(this.starts.at(-1) + text.length + 1);
  }

  /** `hits` has the lines of each match as `[first, stop]`, one for each line that matches start in. `marks` has, by line, the `[from, to]` to mark. */
  find(query) {
    const [pattern, hits, marks, { starts }] = [patternOf(query.trim()), [], new Map(), this];
    let first = 0;
    for (const { index, 0: found } of pattern ? this.text.matchAll(pattern) : []) {
      while (starts[first + 1] <= index) first++;
      let line = first;
      for (; starts[line] < index + found.length; line++) {
        if (!marks.has(line)) marks.set(line, []);
        marks.get(line).push([Math.max(index - starts[line], 0), index + found.length - starts[line]]);
      }
      if (hits.at(-1)?.[0] === first) hits.pop();
      hits.push([first, line]);
    }
    return { hits, marks };
  }
}
