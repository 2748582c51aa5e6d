import { Question } from "../api.js";
import { count, h, shortened, whole } from "../dom.js";
import { choice, form, restore, source, text, upload } from "../forms.js";
import { answer, card, chips, downloads, empty, hint, table } from "../parts.js";

const [SHOWN_ROWS, SHOWN_COLUMNS] = [100, 40];
const MODES = [
  ["pairs", "another column"],
  ["against", "one word or text"],
  ["matrix", "each other"],
];
const MEANINGS =
  "“similarity” is 1 for the same use and 0 for none; “percentile” is how it ranks among random pairs; " +
  "“coverage” is the share of a cell's words that the space knows, and “unknown” names the rest.";

/** The first two columns that hold words, until the user says otherwise. */
function guess(columns) {
  const [a = 1, b] = columns.flatMap((column, place) => (column.has_words ? [place + 1] : []));
  return columns.length > 1 ? { mode: "pairs", a, b: b ?? (a % columns.length) + 1 } : { mode: "matrix", a };
}

function chooser(columns, state) {
  const options = [
    ["", ""],
    ...columns.map(({ column, example }, place) => [place + 1, `${column} (${example.slice(0, 20)})`]),
  ];
  const [b, against] = [choice("b", "Column", options), text("against", "Word or text")];
  const fields = [
    choice("a", "Compare the cells of", options),
    choice("mode", "with", [["", ""], ...MODES]),
    b,
    against,
  ];
  const element = restore(form("score", fields, "Score again", state), state);
  for (const blank of element.querySelectorAll('option[value=""]')) blank.hidden = true;
  function showFields() {
    b.hidden = element.elements.mode.value !== "pairs";
    against.hidden = element.elements.mode.value !== "against";
    element.elements.against.required = !against.hidden;
  }
  element.addEventListener("change", showFields);
  showFields();
  return element;
}

function preview(cell) {
  if (typeof cell === "number" && !Number.isInteger(cell)) return String(Number(cell.toFixed(3)));
  return String(cell).length > 40 ? h("span.prose", shortened(String(cell), 120)) : String(cell);
}

function scored(question, found) {
  const rows = found.rows.slice(0, SHOWN_ROWS);
  const isCut = found.total > rows.length || found.columns.length > SHOWN_COLUMNS;
  const column = (key) => ({ key, show: preview });
  return card(
    `${count(found.total, "row")} scored`,
    downloads(question, ["csv", "xlsx"]),
    h("div.sheet", table(rows, found.columns.slice(0, SHOWN_COLUMNS).map(column))),
    isCut &&
      hint(
        `This is a preview. The download has all ${whole(found.total)} rows and ${whole(found.columns.length)} columns.`,
      ),
    question.fields.mode !== "matrix" && hint(MEANINGS),
  );
}

export default {
  id: "score",
  title: "Score a sheet",
  needs: "score",
  lead: "Get your spreadsheet back with a similarity on every row. It never leaves this computer.",
  action: "Score",
  fields: () => [
    source("Paste cells from a spreadsheet, or choose a CSV or Excel file", "word\tother word\ndoctor\tnurse"),
    choice("header", "The first row is", [
      ["", "column names"],
      ["no", "data"],
    ]),
  ],

  show(state, space) {
    if (!state.text && !state.held) {
      const [first, ...others] = space.examples;
      const sample = ["word\tother word", ...others.map((word) => `${first}\t${word}`)].join("\n");
      return empty(
        "Cells may hold words or whole texts.",
        chips("", [others.length > 0 && ["Try a sample", "score", { text: sample }]]),
      );
    }
    const [body, { name, header }] = [upload(state, space), state];
    return answer(new Question("columns", { name, header }, body), ({ rows }) => {
      const chosen = { ...guess(rows), ...state };
      const { mode, a, b, against } = chosen;
      const question = new Question("score", { name, header, mode, a, b, against }, body);
      return [
        card(name ?? "The pasted sheet", [], chooser(rows, chosen)),
        answer(question, (found) => scored(question, found), "Scoring…"),
      ];
    });
  },
};
