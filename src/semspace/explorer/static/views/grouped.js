// What the views of periods and groups share: fields, columns and long lists.

import { LEVEL, button, chance, decimal, fill, h, link, rate, whole } from "../dom.js";
import { choice } from "../forms.js";
import { range, wideTable } from "../parts.js";

/** The values of a state that have one of these names. */
export const only = (state, ...names) =>
  Object.fromEntries(Object.entries(state).filter(([name]) => names.includes(name)));

/** The part of a state that chooses documents and divides them. `by` is the column if the state names none. */
export const division = (state, by) => ({
  by,
  ...only(state, "by", "periods", "starts", "groups", "where", "cluster"),
});

export function authors(space) {
  return space.columns.length > 1 && choice("cluster", "Count once each", [["", "document"], ...space.columns]);
}

/** Hides the fields that would have no effect. Each rule is a field, and a function that says if it is shown.
 *
 * The rules are applied when one of the `drivers` changes. It stands last in a form, to see the restored values.
 */
export function dependent(drivers, ...rules) {
  function write() {
    for (const [field, isShown] of rules) if (field) field.hidden = !isShown();
  }
  for (const driver of drivers.filter(Boolean)) {
    for (const event of ["input", "change"]) driver.addEventListener(event, write);
  }
  return Object.assign(h("span.control", { hidden: true }), { read: () => ({}), write });
}

/** A function that gives the present value of a field. */
export const chosen = (field) => () => field.querySelector("select, input").value.trim();

/** Three decimals, in which a small figure does not pass for none. */
export const slight = (value) => (value > 0 && value < 0.0005 ? "< 0.001" : decimal(value, 3));

export const wordsColumn = (key, label) => ({ key, label, show: (words) => h("span.words", words) });
export const groupColumn = (key, label) => ({ key, label, show: (name) => h("span.whole-name", name) });
export const rateColumn = (label = "Per million", key = "per_million") => ({ key, label, show: rate });
export const documentLink = (id) => link(id, "document", { id });

export function chanceColumn(key, label) {
  return { key, label, show: (value) => h(value > LEVEL ? "span.doubt" : "span", chance(value)) };
}

export function intervalColumn(digits) {
  const show = (low, row) => (row.high == null ? `${decimal(low, digits)} or more` : range(low, row, digits));
  return { key: "low", label: "95% interval", show };
}

/** A count of a word in one of a question's groups, as a link to those uses. */
export function usesLink(uses, word, group, { fields }) {
  const state = { word, ...only(fields, "by", "periods", "starts", "where"), groups: group };
  return uses > 0 ? link(whole(uses), "concordance", state) : whole(uses);
}

/** What `render` makes of the `first` items, with a button for the rest. */
export function firstOf(items, first, render) {
  if (items.length <= first) return render(items);
  const place = h("div.long-table");
  function showAll() {
    const shown = place.querySelectorAll("a").length;
    fill(place, render(items)).querySelectorAll("a")[shown]?.focus();
  }
  return fill(place, render(items.slice(0, first)), button(`Show all ${whole(items.length)}`, showAll));
}

export const longTable = (rows, columns, first = 15) => firstOf(rows, first, (some) => wideTable(some, columns));
