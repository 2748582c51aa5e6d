// Controls that offer the values which exist: lists of words, filters, periods and groups.
//
// Each is an element of the class "control" with `read()`, which gives its part of the view's state, and
// `write(state)`. A list's state is what was added to it, and what is chosen but not added yet.

import { Question } from "./api.js";
import { button, count, fill, h, items } from "./dom.js";

const SIGNS = { "=": "is", "!=": "is not" };
const ORDER_SIGNS = { ">=": "is at least", "<=": "is at most" };
const LENGTHS = ["century", "decade", "year"];
const DATED_LENGTHS = ["quarter", "month", "week", "day"];
const MOST_PERIODS = 12;
const ALPHABET = new Intl.Collator("en", { numeric: true });

const option = (value, shown = value) => h("option", { value }, shown);
const part = (label, ...inputs) => h("label.field", h("span", label), inputs);

/** What the server offers. It is not dropped with the view's requests, since the form outlives them. */
const offered = (name, fields) =>
  new Question(name, fields)
    .send("json", {}, null)
    .then((response) => response.json())
    .catch(() => ({ rows: [] }));

/** A function that runs `show` on what `load` gives, unless it has been called again since. */
function latest(load, show) {
  let turn = 0;
  return async () => {
    const own = ++turn;
    const loaded = await load();
    if (own === turn) show(loaded);
  };
}

/** A list. `pending()` gives the items that are chosen in `inputs`, and `clear()` empties those. */
function list({ name, label, kind = "", inputs, pending, clear, worded = (item) => item }) {
  const [chips, element] = [h("div.chosen-items"), h(`div.control${kind}`, { role: "group", "aria-label": label })];
  let added = [];
  const all = () => [...new Set([...added, ...pending()])];
  function show(chosen) {
    added = chosen;
    const remove = (item) => () => {
      show(added.filter((other) => other !== item));
      element.querySelector("input, select").focus();
    };
    fill(
      chips,
      added.map((item) => button(`${worded(item)} ×`, remove(item), `Remove ${worded(item)}`)),
    );
  }
  function set(chosen) {
    show(chosen);
    clear();
  }
  Object.assign(element.dataset, { name, label });
  return Object.assign(
    fill(
      element,
      inputs,
      button("Add", () => set(all()), `Add to “${label}”`),
      chips,
    ),
    { read: () => ({ [name]: element.hidden ? [] : all() }), write: (state) => set(items(state[name])) },
  );
}

/** Words or phrases, parted by commas, with the space's own words offered as they are typed. */
export function words(name, label, placeholder) {
  const known = h("datalist", { id: `known-${name}` });
  const input = h("input", { placeholder, list: known.id, dir: "auto", autocapitalize: "off", autocomplete: "off" });
  const parts = () => input.value.split(/[,;，、]/).map((word) => word.trim());
  const whole = (word) => [...parts().slice(0, -1), word].join(", ");
  const offer = latest(
    () => (parts().at(-1).length > 1 ? offered("words", { start: parts().at(-1) }) : { rows: [] }),
    ({ rows }) =>
      fill(
        known,
        rows.map(({ word }) => option(whole(word))),
      ),
  );
  input.addEventListener("input", offer);
  // A column pasted from a sheet would lose its line breaks.
  input.addEventListener("paste", (event) => {
    event.preventDefault();
    const pasted = event.clipboardData.getData("text").trim();
    input.setRangeText(pasted.replace(/\s*[\n\t]\s*/g, ", "), input.selectionStart, input.selectionEnd, "end");
  });
  const clear = () => (input.value = "");
  return list({ name, label, inputs: [part(label, input), known], pending: () => items(parts()), clear });
}

/** Several of the `choices`, which `offer` replaces. Each is a pair of a value and its name. */
export function several(name, label, none, choices = []) {
  const select = h("select");
  function offer(pairs) {
    const chosen = select.value;
    fill(
      select,
      option("", none),
      pairs.map((pair) => option(...pair)),
    );
    select.value = pairs.some(([value]) => value === chosen) ? chosen : "";
  }
  offer(choices);
  const clear = () => (select.value = "");
  const element = list({ name, label, inputs: part(label, select), pending: () => items(select.value), clear });
  return Object.assign(element, { offer });
}

/** "year>=1950" as "year is at least 1950". */
function inWords(condition) {
  const names = { ...SIGNS, ...ORDER_SIGNS };
  return condition.replace(/\s*([!<>]?=)\s*/, (sign) => ` ${names[sign.trim()]} `);
}

/** Conditions on the documents' metadata, in the state's `where`. */
export function filters(space) {
  if (!space.columns.length) return false;
  const column = h("select", option("", "all documents"), space.columns.map((name) => option(name)));
  const [sign, value, holding] = [h("select"), h("select"), h("input", { type: "search", dir: "auto" })];
  const [signPart, valuePart] = [part("Test", sign), part("Value", value)];
  const holdingPart = part("Find a value", holding);
  const offer = latest(
    () => (column.value ? offered("values", { column: column.value, holding: holding.value }) : { rows: [] }),
    ({ rows, ordered, distinct }) => {
      const signs = Object.entries({ ...SIGNS, ...(ordered && ORDER_SIGNS) });
      if (!holding.value) {
        fill(
          sign,
          signs.map((pair) => option(...pair)),
        );
      }
      fill(
        value,
        rows.map((row) => option(row.typed, `${row.value} (${row.documents})`)),
      );
      signPart.hidden = valuePart.hidden = !column.value;
      holdingPart.hidden = !(distinct > rows.length);
    },
  );
  function choose(name) {
    [column.value, holding.value] = [name, ""];
    value.replaceChildren();
    signPart.hidden = valuePart.hidden = holdingPart.hidden = true;
    offer();
  }
  column.addEventListener("change", () => choose(column.value));
  holding.addEventListener("input", offer);
  return list({
    name: "where",
    label: "Only where",
    kind: ".wide",
    inputs: [part("Only where", column), signPart, holdingPart, valuePart],
    pending: () => (column.value && value.value ? [column.value + sign.value + value.value] : []),
    clear: () => choose(""),
    worded: inWords,
  });
}

/** The column that divides the documents, with its `periods` or their `starts`, and the `groups` to keep.
 *
 * `none` names the choice of no column, where there is one. `columns` are those to choose from.
 */
export function grouping(space, { label = "Divide by", none, columns = space.groupings } = {}) {
  if (!columns.length) return false;
  const by = h("select", none && option("", none), columns.map((name) => option(name)));
  const counts = Array.from({ length: MOST_PERIODS - 1 }, (_, at) => option(`${at + 2} bins`, `${at + 2} periods`));
  const [long, short] = [LENGTHS, DATED_LENGTHS].map((names) => names.map((name) => option(name, `each ${name}`)));
  const periods = h("select", option("", "as fits"), long, short, counts, option("starts", "my own"));
  const starts = several("starts", "A period starts at", "choose…");
  const groups = several("groups", "Only these groups", "all");
  const [byPart, periodsPart] = [part(label, by), part("Periods", periods)];
  Object.assign(byPart.dataset, { name: "by", label });
  Object.assign(periodsPart.dataset, { name: "periods", label: "Periods" });
  const division = () => ({ by: by.value, periods: periods.value === "starts" ? "" : periods.value, ...starts.read() });

  // The groups are those of the documents that the form's filter keeps.
  async function load() {
    if (!by.value) return [];
    const values = await offered("values", { column: by.value });
    const filter = by.form?.querySelector("[data-name=where]");
    for (const event of ["change", "click"]) filter?.addEventListener(event, offer);
    return [values, await offered("groups", { ...division(), ...filter?.read() })];
  }
  const offer = latest(
    load,
    ([values = { rows: [] }, made = { rows: [] }]) => {
      periodsPart.hidden = !values.ordered;
      for (const each of short) each.hidden = !values.dated;
      if (starts.dataset.column !== by.value) starts.offer(values.rows.map((row) => [row.value]));
      starts.dataset.column = by.value;
      const listed = values.ordered ? made.rows : made.rows.toSorted((a, b) => ALPHABET.compare(a.group, b.group));
      groups.offer(listed.map((row) => [row.group, `${row.group} (${count(row.documents, "document")})`]));
    },
  );
  function write(state) {
    by.value = state.by ?? by.options[0].value;
    const wanted = state.starts ? "starts" : (state.periods ?? "");
    if (![...periods.options].some(({ value }) => value === wanted)) periods.append(option(wanted));
    periods.value = wanted;
    [starts.hidden, groups.hidden, periodsPart.hidden] = [wanted !== "starts", !by.value, !wanted];
    for (const each of [starts, groups]) each.write(state);
    offer();
  }
  // Groups are named by their periods, so other periods make those that were chosen void.
  function divideAgain() {
    starts.hidden = periods.value !== "starts";
    groups.write({});
    offer();
  }
  by.addEventListener("change", () => write({ by: by.value }));
  periods.addEventListener("change", divideAgain);
  starts.addEventListener("change", divideAgain);
  starts.addEventListener("click", ({ target }) => target.matches("button") && divideAgain());
  return Object.assign(h("div.control.wide", byPart, periodsPart, starts, groups), { read: division, write });
}
