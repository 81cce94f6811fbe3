// Words for people, from the catalogue in the page's head. The functions are those of language.py.

const { forms, plurals, languages } = JSON.parse(document.getElementById("catalogue").textContent);
const LEFTWARD = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const CONTEXT = "\u0004";

export const language = document.documentElement.lang;
export const switchedLanguage = new URLSearchParams(location.search).has("lang");
export const rightToLeft = document.documentElement.dir === "rtl";

/** A string. If any value is an element, an array of strings and elements, to give to `el` or `append`. */
export function _(message, values = {}) {
  return fill(translated(message, 0) ?? message, values);
}

/** `{n}` is the number. */
export function ngettext(one, many, n, values = {}) {
  const form = plurals[n < 100 ? n : 100 + (n % 100)];
  return fill(translated(one, form) ?? (n === 1 ? one : many), { n, ...values });
}

/** For English words that mean two things. */
export function pgettext(context, message, values = {}) {
  return fill(translated(context + CONTEXT + message, 0) ?? message, values);
}

const translated = (key, form) => (Object.hasOwn(forms, key) ? forms[key][form] : undefined);

function fill(words, values) {
  const parts = words.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (!(values[part] instanceof Node)) return isolate(values[part]);
    const apart = document.createElement("bdi");
    apart.append(values[part]);
    return apart;
  });
  return parts.some((part) => part instanceof Node) ? parts : parts.join("");
}

/** A name, a card or a path that keeps its place and its own order within a line. */
export function isolate(value) {
  const text = String(value);
  const apart = typeof value !== "number" && text && !text.includes("\u2068") && (rightToLeft || LEFTWARD.test(text));
  return apart ? `\u2068${text}\u2069` : text;
}

/** With the language's own comma. */
export const listed = (items) => items.map(isolate).join(pgettext("between the items of a list", ", "));

/** Without invisible signs of direction, for speech. */
export const unmarked = (text) => text.replace(/[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, "");

/** The whole number that was typed, in Western, Arabic or Persian digits; NaN for anything else. */
export function typedNumber(text) {
  const digits = unmarked(text).trim().replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16);
  return /^\d+$/.test(digits) ? Number(digits) : NaN;
}

/** The control that changes the language. The choice is kept in a cookie alone: in an address, Back would undo it. */
export function languageSwitch() {
  if (switchedLanguage) {
    const address = new URL(location);
    address.searchParams.delete("lang");
    history.replaceState(history.state, "", address);
  }
  // A page that comes back from the browser's memory may be in the language of before.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  const choice = document.createElement("select");
  choice.id = "language";
  choice.ariaLabel = _("Language");
  choice.autocomplete = "off";
  for (const [tag, name] of Object.entries(languages)) {
    choice.add(Object.assign(new Option(name, tag, false, tag === language), { lang: tag }));
  }
  choice.addEventListener("change", () => {
    const switched = new URL(location);
    switched.searchParams.set("lang", choice.value);
    location.replace(switched);
  });
  return choice;
}
