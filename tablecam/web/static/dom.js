// Building pages and talking to the server. Strings only ever become text, never markup.

import { _ } from "./language.js";

const SVG = "http://www.w3.org/2000/svg";
const TOAST_SECONDS = 6;

export const byId = (id) => document.getElementById(id);

/** `on…` attributes are listeners. Attributes and children that are false, null or undefined are left out. */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
}

const present = (value) => value !== false && value !== null && value !== undefined;

export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `/static/icons.svg#${name}` }));
}

export function button(label, onclick, { icon: name, ...attributes } = {}) {
  return el("button", { type: "button", onclick, ...attributes }, name && icon(name), label && el("span", {}, label));
}

export const isTyping = () => document.activeElement.matches("input[type=text], input:not([type]), textarea");

/** The key as a Latin keyboard has it, in capitals. Any other layout is read by the key's place. */
export function keyOf({ key, code, shiftKey }) {
  if (code === "Slash" && shiftKey && !/^[ -~]$/.test(key)) return "?";
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return (place && !/^[ -~]$/.test(key) ? place : key).toUpperCase();
}

const drawn = new WeakMap();

/** Fill `element` from `data`, unless it already shows that. Focus, scrolling and a tap under way then survive. */
export function draw(element, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...[children(data)].flat(Infinity).filter(present));
  if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
}

/** The server's JSON answer. If it refuses, its reason is shown and the answer is undefined. */
export async function ask(path, options) {
  try {
    const response = await fetch(path, options);
    const answer = await response.json();
    if (response.ok) return answer;
    if (markField(answer.field, answer.detail)) return undefined;
    const end = async () => (await post("/api/end-evening", { record: answer.still_played })) && toast(_("The evening has ended. Try again now."));
    toast(answer.detail, ...(answer.still_played ? [button(_("End the evening"), end)] : []));
  } catch {
    toast(_("tablecam is not answering. If it has stopped, start it again."));
  }
}

/** Say beside the field of a setting what is wrong with it, until its form is changed. Returns whether there is such a field. */
export function markField(setting, words) {
  const name = CSS.escape(setting ?? "");
  const field = name && (document.querySelector("dialog[open]") ?? document).querySelector(`form :is([name="${name}"], [data-settings~="${name}"])`);
  if (!field) return false;
  field.closest("details")?.setAttribute("open", "");
  if (!field.offsetParent) return false;
  byId("fault")?.remove();
  const fault = el("small", { id: "fault", role: "alert" }, words);
  (field.closest(".pair, .row") ?? field.closest("label")).after(fault);
  field.ariaInvalid = "true";
  field.setAttribute("aria-describedby", fault.id);
  field.focus();
  fault.scrollIntoView({ block: "center" });
  const unmark = () => {
    fault.remove();
    field.ariaInvalid = null;
    field.removeAttribute("aria-describedby");
  };
  field.form.addEventListener("input", unmark, { once: true });
  return true;
}

export function post(path, body = {}) {
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

const toasts = el("div", { class: "toasts", role: "status" });
document.body.append(toasts);

/** A passing message, with any buttons that go with it. */
export function toast(words, ...buttons) {
  const note = el("div", { class: "toast" }, el("span", {}, words), buttons);
  for (const action of buttons) action.addEventListener("click", () => note.remove());
  // An open dialog covers everything that is not inside it.
  (document.querySelector("dialog[open]") ?? document.body).append(toasts);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_SECONDS * 1000);
}

/** A modal dialog that closes with its button, Escape or a tap outside. */
export class Sheet {
  constructor(name) {
    this.title = el("h2", { id: `${name}-title` });
    this.body = el("div", { class: "sheet-body" });
    const close = button(null, () => this.close(), { icon: "foul", class: "quiet", "aria-label": _("Close") });
    this.dialog = el(
      "dialog",
      { id: name, class: "sheet", "aria-labelledby": this.title.id },
      el("header", {}, this.title, close),
      this.body,
    );
    this.dialog.addEventListener("click", (event) => event.target === this.dialog && this.close());
    document.body.append(this.dialog);
  }

  open(title, ...children) {
    this.title.textContent = title;
    this.body.replaceChildren(...children.flat().filter(present));
    if (!this.dialog.open) this.dialog.showModal();
  }

  close() {
    this.dialog.close();
  }
}
