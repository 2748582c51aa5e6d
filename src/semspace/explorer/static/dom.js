// Making elements. Strings always become text nodes, so nothing from a corpus is ever read as markup.

/** An element: h("p.hint", {title: "…"}, "text", child). Children that are null, false or "" are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A query string of the values that are filled in. A list gives its name once for each item. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => items(value).map((item) => [name, item]));
  return new URLSearchParams(pairs).toString();
}

/** The values of a query string. One that comes several times is a list. */
export function parsed(text) {
  const fields = new URLSearchParams(text);
  const value = (all) => (all.length > 1 ? all : all[0]);
  return Object.fromEntries([...new Set(fields.keys())].map((name) => [name, value(fields.getAll(name))]));
}

/** A value of a state as a list, whether it is missing, single or a list already. */
export const items = (value) => [value].flat().filter((item) => item || item === 0);

/** The address of a view. All of its state is in there, so that it can be shared. */
export function address(view, state = {}) {
  return `#${view}${query(state) ? "?" : ""}${query(state)}`;
}

/** The view that the page's address names, and its state. */
export function addressed() {
  const [id, fields] = location.hash.slice(1).split(/\?(.*)/);
  return [id, parsed(fields)];
}

export const link = (text, view, state) => h("a", { href: address(view, state) }, text);

export const button = (text, onclick, label) =>
  h("button.quiet", { type: "button", onclick, "aria-label": label }, text);

let timer;

/** A passing message, which screen readers speak. */
export function announce(text, seconds = 4) {
  const status = document.querySelector("#status");
  status.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => status.replaceChildren(), 1000 * seconds);
}

export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    announce(done, 8);
  } catch {
    announce("The browser did not allow that. Please select the text and copy it.");
  }
}

const HALF_A_CHARACTER = /[\ud800-\udbff]$/;

export function shortened(value, most) {
  const text = [value].flat().join(", ");
  return text.length > most ? `${text.slice(0, most).replace(HALF_A_CHARACTER, "")}…` : text;
}

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? LANGUAGES.of(code) : code);
export const whole = (value) => value.toLocaleString("en");
export const decimal = (value, digits = 2) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
export const percent = (value, digits = 0) => `${(100 * value).toFixed(digits)}%`;
export const plural = (number, one, many = `${one}s`) => (number === 1 ? one : many);
export const count = (number, one, many) => `${whole(number)} ${plural(number, one, many)}`;

/** A rate to about three figures. */
export const rate = (value) =>
  value >= 100 || value < 0.005 ? whole(Math.round(value)) : decimal(value, value >= 10 ? 1 : 2);

export const LEVEL = 0.05; // A p or q value above this may well be chance.
export const chance = (value) => (value < 0.001 ? "< 0.001" : decimal(value, 3));
export const pValue = (p) => `p ${p < 0.001 ? "" : "= "}${chance(p)}`;
