// Numbers, times and dates as people read them.

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** Seconds from "90", "90s" or "1:30". Anything else gives NaN. */
export function parseClock(text) {
  if (!/^\d+(:\d\d){0,2}(\.\d+)?s?$/.test(text)) return NaN;
  return text.split(":").reduce((seconds, part) => seconds * 60 + parseFloat(part), 0);
}

export function length(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const joined = (...parts) => parts.filter(Boolean).join(" · ");

const [DAY, LONG_DAY, MONTH] = [{ dateStyle: "medium" }, { dateStyle: "long" }, { month: "long", year: "numeric" }].map(
  (style) => new Intl.DateTimeFormat(undefined, { ...style, timeZone: "UTC" }),
);

/** The ways in which someone may type a date, starting with the one that the page shows. */
export const spellings = (date) => (date ? [...[DAY, LONG_DAY, MONTH].map((style) => style.format(new Date(date))), date] : []);

export const facts = ({ date, duration, words }) =>
  joined(date && DAY.format(new Date(date)), duration ? length(duration) : counted(words, "word"));

export const cost = ({ calls, tokens }) => `about ${counted(calls, "call")} and ${counted(tokens, "token")}`;

/** For searching whatever the case, the accents and the shape of the quotation marks. */
export function folded(text) {
  const straight = text.replace(/[’‘ʼ]/g, "'").replace(/[“”]/g, '"');
  return straight.normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}
