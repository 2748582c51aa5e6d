// The pieces that views are made of.

import { abandon } from "./api.js";
import { address, button, copy, decimal, fill, h, link, whole } from "./dom.js";
import { notes, problem, sentence } from "./problem.js";

export { notes, problem, sentence };
export { place, quotation, quotations } from "./quotations.js";

const SVG = "http://www.w3.org/2000/svg";
const PROGRESS_EVERY = 500; // milliseconds
const NARROW_COLUMNS = 3; // A table of this many columns fits a phone.
const FORMATS = { csv: "CSV", xlsx: "Excel", svg: "SVG", pdf: "PDF", png: "PNG" };

export const hint = (...text) => h("p.hint", text);
export const split = (...cards) => h("div.split", cards);

export function card(title, tools, ...body) {
  return h("section.card", h("div.head", h("h2", { dir: "auto" }, title), h("div.tools", tools)), body);
}

export function downloads(question, formats = ["csv"], part = undefined) {
  const save = (format) => () => question.download(format, part);
  return formats.map((format) => button(`↓ ${FORMATS[format]}`, save(format), `Download as ${FORMATS[format]}`));
}

/** Links in a row. Each item is the arguments of `link`, or false. */
export function chips(label, items) {
  const links = items.filter(Boolean).map((item) => link(...item));
  return links.length > 0 && h("p.chips", label && h("span", label), links);
}

export const empty = (text, ...more) => h("div.empty", h("p", text), more);

/** A place that waits for the promise, and then shows what `render` makes of it, or the error. */
export function later(promise, render, waiting = "Working…") {
  const place = h("div.stack", { "aria-busy": "true" }, h("p.waiting", waiting));
  promise
    .then(render)
    .catch((error) => (error.name === "AbortError" ? hint("Stopped.") : problem(error)))
    .then((content) => fill(place, content).removeAttribute("aria-busy"));
  return place;
}

/** `later` for a question's table, between the library's remarks and the ways to report and repeat it. */
export function answer(question, render, waiting) {
  const show = (table) => [notes([...table.warnings, ...table.notes]), render(table), provenance(table)];
  const place = later(question.table(), show, waiting);
  showProgress(question, place);
  return place;
}

/** `answer`, and beneath it what `next` makes of the same table: further answers, which arrive by themselves. */
export function answerThen(question, render, next, waiting) {
  const rest = h("div.stack", { hidden: true });
  const both = (table) => {
    rest.hidden = !fill(rest, next(table)).hasChildNodes();
    return render(table);
  };
  return [answer(question, both, waiting), rest];
}

/** While a place waits, a bar of the work done and a button that stops it. */
async function showProgress(question, place) {
  const [stage, bar] = [h("span"), h("progress", { "aria-label": "Work done" })];
  const line = h("p.progress", stage, bar, button("Stop", abandon));
  for (;;) {
    await new Promise((wake) => setTimeout(wake, PROGRESS_EVERY));
    if (!place.isConnected || !place.ariaBusy) return;
    if (!line.isConnected) place.append(line);
    const report = await question.progress().catch(() => ({}));
    stage.textContent = report.stage ?? "";
    if (report.total) bar.value = report.done / report.total;
    else bar.removeAttribute("value");
  }
}

/** An answer's methods paragraph, with the space's own, and the command that gives the same answer. */
function provenance({ methods, command }) {
  if (!command) return null;
  const paragraph = [methods, document.body.dataset.methods].filter(Boolean).join(" ");
  return h(
    "details.provenance",
    h("summary", "Methods and command"),
    h("p", paragraph),
    button("Copy the paragraph", () => copy(paragraph, "Paragraph copied.")),
    h("pre", h("code", command)),
    button("Copy the command", () => copy(command, "Command copied.")),
  );
}

/** A card with the question's plot, drawn for the width that it has. */
export function plotCard(title, question, caption, decorate = () => {}) {
  const figure = h("figure", { "aria-label": title });
  const drawn = new Promise(requestAnimationFrame).then(() =>
    question.plot(Math.round(Math.min(Math.max(figure.clientWidth, 280), 900))),
  );
  function show({ svg, remarks }) {
    decorate(svg);
    return [notes(remarks), svg];
  }
  fill(figure, later(drawn, show, "Drawing…"));
  return card(title, downloads(question, ["svg", "pdf", "png"]), figure, caption && hint(caption));
}

/** Make part of a plot a link. The keyboard reaches the same links in the table beside it. */
export function linkInPlot(element, view, state) {
  const anchor = document.createElementNS(SVG, "a");
  anchor.setAttribute("href", address(view, state));
  anchor.setAttribute("tabindex", "-1");
  element.replaceWith(anchor);
  anchor.append(element);
}

function plain(value) {
  if (typeof value !== "number") return Array.isArray(value) ? value.join(", ") : String(value);
  return Number.isInteger(value) ? whole(value) : decimal(value, 3);
}

/** A column is {key, label, show(value, row)}, or only a key. A missing value is a dash, never a zero. */
export function table(rows, columns) {
  const specs = columns.filter(Boolean).map((column) => (typeof column === "string" ? { key: column } : column));
  const isNumber = ({ key, show }) => show !== bar && rows.some((row) => typeof row[key] === "number");
  const kinds = specs.map((column) => (isNumber(column) ? ".number" : ""));
  const missing = () => h("span.missing", { title: "No value" }, "–");
  const cell = (row, { key, show = plain }, place) =>
    h(`td${kinds[place]}`, row[key] == null ? missing() : h("bdi", show(row[key], row)));
  const heading = ({ key, label = key }, place) => h(`th${kinds[place]}`, { scope: "col" }, label);
  const body = rows.map((row) =>
    h(
      "tr",
      specs.map((column, place) => cell(row, column, place)),
    ),
  );
  return h("div.scroll", { tabindex: 0 }, h("table", h("thead", h("tr", specs.map(heading))), h("tbody", body)));
}

/** On a phone each row of a table of many columns is a block, whose cells carry their headings. */
export function wideTable(rows, columns) {
  const box = table(rows, columns);
  const headings = [...box.querySelectorAll("th")].map((heading) => heading.textContent);
  if (headings.length <= NARROW_COLUMNS) return box;
  for (const cell of box.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
  box.classList.add("blocks");
  return box;
}

/** A similarity as a number and a bar. */
export function bar(value) {
  const length = h("span", { style: `width: ${100 * Math.min(Math.max(value, 0), 1)}%` });
  return h("span.bar", decimal(value), h("span.track", length));
}

export const rounded = (value) => decimal(value);
export const range = (low, row, digits = 2) => `${decimal(low, digits)} to ${decimal(row.high, digits)}`;
export const wordLink = (word) => link(word, "neighbors", { word });

/** Figures with captions: each item is [figure, caption], or false. */
export function figures(...items) {
  return h(
    "dl.figures",
    items.filter(Boolean).map(([value, label]) => h("div", h("dt", label), h("dd", value))),
  );
}

export function pager(view, earlier, later) {
  return h("p.chips.pager", earlier && link("← Earlier", view, earlier), later && link("Later →", view, later));
}
