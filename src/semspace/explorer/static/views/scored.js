// A sheet that has come back with new columns.

import { count, decimal, h, shortened } from "../dom.js";
import { card, downloads, hint, wideTable } from "../parts.js";

const [SHOWN_ROWS, SHOWN_COLUMNS] = [100, 40];

function shownCell(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return String(cell).length > 40 ? h("span.prose", shortened(String(cell), 120)) : String(cell);
}

/** A table under the headings of its download. A column that has fractions shows three digits of each. */
function plainTable(rows, names) {
  const isFraction = (cell) => typeof cell === "number" && !Number.isInteger(cell);
  const measure = (cell) => (typeof cell === "number" ? decimal(cell, 3) : shownCell(cell));
  const columns = names.map((key) => ({ key, show: rows.some((row) => isFraction(row[key])) ? measure : shownCell }));
  return h("div.sheet", wideTable(rows, columns));
}

/** The answer's rows and their downloads. Of a wide sheet's own columns, the last give way to the new ones. */
export function sheetCard(title, question, found, ...more) {
  const rows = found.rows.slice(0, SHOWN_ROWS);
  const own = found.own_columns ?? 0;
  const names = [...found.columns.slice(0, Math.min(own, SHOWN_COLUMNS / 2)), ...found.columns.slice(own)];
  const shown = names.slice(0, SHOWN_COLUMNS);
  const isCut = found.total > rows.length || found.columns.length > shown.length;
  return card(
    title,
    downloads(question, ["csv", "xlsx"]),
    plainTable(rows, shown),
    isCut &&
      hint(
        `This is a preview. The download has all ${count(found.total, "row")} and ${count(found.columns.length, "column")}.`,
      ),
    more,
  );
}

/** What the answer's columns mean, for those of `meanings` that it has. */
export function glossary(found, meanings) {
  const entries = Object.entries(meanings).filter(([name]) => found.columns.includes(name));
  return h(
    "dl.glossary",
    entries.map(([name, meaning]) => h("div", h("dt", name), h("dd", meaning))),
  );
}
