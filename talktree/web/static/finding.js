// The order of the library, and searching it by title, speaker, date, collection, keyword or file name.

import { folded, spellings } from "./format.js";

const RANK = { title: 0, titleStart: 1, inTitle: 2, date: 3, name: 4, scattered: 5 };
/** The searchable text of each recording. */
const texts = new WeakMap();

const wordsOf = (text) => folded(text ?? "").match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
/** With a space around each word, so that `includes` can ask for the start of a word or for all of it. */
const spaced = (text) => ` ${wordsOf(text).join(" ")} `;
const isNumber = (word) => /^\d+$/.test(word);

function textOf(recording) {
  if (!texts.has(recording)) {
    const { title, date, speakers = [], collection, keywords, source } = recording;
    const names = [...speakers, collection].map(spaced).join("|");
    const all = [spaced(title), names, spaced(keywords.join(" ")), spaced(source)].join("|");
    texts.set(recording, { title: spaced(title), dates: spellings(date).map(spaced).join("|"), names, all });
  }
  return texts.get(recording);
}

function rank(recording, words) {
  const { title, dates, names, all } = textOf(recording);
  const phrase = ` ${words.join(" ")}`;
  const inDates = (text) => dates.includes(/\d$/.test(text) ? `${text} ` : text); // The 1st is not the 12th.
  if (title === `${phrase} `) return RANK.title;
  if (title.startsWith(phrase)) return RANK.titleStart;
  if (title.includes(phrase)) return RANK.inTitle;
  if (inDates(phrase)) return RANK.date;
  if (names.includes(phrase)) return RANK.name;
  const has = (word) => all.includes(isNumber(word) ? ` ${word}` : word) || inDates(` ${word}`);
  return words.every(has) ? RANK.scattered : null;
}

/** Newest first. Those without a date follow, in the order that they came in. */
export const byDate = (recordings) => recordings.toSorted((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));

/** The recordings that match, best first. */
export function search(recordings, query) {
  const words = wordsOf(query);
  if (!words.length) return byDate(recordings).filter(({ title }) => title.includes(query));
  const ranked = byDate(recordings).map((recording) => ({ recording, rank: rank(recording, words) }));
  // A date's parts also turn up, scattered, in other dates and in file names.
  const isDate = words.length > 1 && ranked.some((one) => one.rank === RANK.date);
  const kept = ranked.filter((one) => one.rank !== null && !(isDate && one.rank === RANK.scattered));
  return kept.sort((a, b) => a.rank - b.rank).map(({ recording }) => recording);
}

/** The speakers that the query names, to show why a recording was found. */
export function speakersNamed({ speakers = [] }, query) {
  return speakers.filter((name) => wordsOf(query).some((word) => word.length > 1 && spaced(name).includes(` ${word}`)));
}
