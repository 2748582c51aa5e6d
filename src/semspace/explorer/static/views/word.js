import { Question } from "../api.js";
import { filters, grouping } from "../controls.js";
import { LEVEL, count, decimal, h, link, pValue, percent, plural, rate, whole } from "../dom.js";
import { text, tick } from "../forms.js";
import {
  answer,
  answerThen,
  bar,
  card,
  chips,
  downloads,
  empty,
  figures,
  hint,
  plotCard,
  quotation,
  split,
  table,
} from "../parts.js";
import { matchedWords } from "./concordance.js";
import { authors, groupColumn, longTable, rateColumn } from "./grouped.js";

const LISTED = 10;

const rates = (low, row) => `${rate(low)} to ${rate(row.high)}`;
const times = (logRatio) => `${rate(2 ** logRatio)}×`;

/** What picks out the uses, whatever the documents are divided by. */
const selection = ({ word, where, match_case }) => ({ word, where, match_case });

/** What a count of those uses needs besides. */
const counting = (state) => ({ ...selection(state), cluster: state.cluster });

/** The uses in one period or group. */
const inGroup = (state, group) => ({ ...state, cluster: "", groups: group });

function overall(question, row, state) {
  return card(
    `“${row.word}”`,
    downloads(question),
    figures(
      [link(whole(row.count), "concordance", selection(state)), plural(row.count, "use")],
      [whole(row.documents), `of ${count(row.all_documents, "document")}`],
      [rate(row.per_million), `per million words${row.low == null ? "" : ` (95% interval ${rates(row.low, row)})`}`],
      row.dispersion != null && [decimal(row.dispersion), "spread (1 is even, 0 all in one place)"],
    ),
  );
}

function verdict(p, by) {
  if (p == null) return "There are too few documents to test whether the rates differ.";
  if (p <= LEVEL) return `The rate differs by ${by} more than chance would make it (${pValue(p)}).`;
  return `Chance could make these differences (${pValue(p)}), which does not show that the rates are equal.`;
}

function byGroup(state) {
  const question = new Question("frequency", state);
  return answer(question, ({ rows, by, tests }) => {
    const uses = (number, row) => (number ? link(whole(number), "concordance", inGroup(state, row.period)) : "0");
    const withText = rows.filter((row) => row.tokens > 0);
    const listed = longTable(withText, [
      groupColumn("period", by),
      { key: "count", label: "Uses", show: uses },
      rateColumn(),
      { key: "low", label: "95% interval", show: rates },
    ]);
    return split(
      plotCard(`Its rate by ${by}`, question),
      card("Rates", downloads(question), listed, hint(verdict(tests[0].p_value, by))),
    );
  });
}

function company(state) {
  const question = new Question("collocates", { ...counting(state), n: LISTED });
  return answer(question, ({ rows, window }) => {
    if (!rows.length) return card("Words that stand near it", null, hint("It is used too seldom to tell."));
    const uses = (number, row) => link(whole(number), "concordance", { ...selection(state), near: row.word, window });
    const name = (word, row) => [
      link(word, "word", { ...state, word }),
      row.q_value > LEVEL && h("span.doubt", " ?"),
    ];
    return card(
      "Words that stand near it",
      downloads(question, ["csv", "svg"]),
      table(rows, [
        { key: "word", label: "Word", show: name },
        { key: "uses", label: "Uses", show: uses },
        { key: "log_ratio", label: "Commoner than elsewhere", show: times },
      ]),
      hint(
        `Its collocates, within ${count(window, "word")}, the most typical first. Click a count to read the uses.`,
        rows.some((row) => row.q_value > LEVEL) && " Those marked ? may be chance.",
      ),
    );
  });
}

function nearest(state) {
  const question = new Question("neighbors", { word: state.word, n: LISTED });
  const isPart = state.where || state.match_case;
  return answer(question, ({ rows }) =>
    card(
      "Words used like it",
      downloads(question),
      table(rows, [
        { key: "word", label: "Word", show: (word) => link(word, "word", { ...state, word }) },
        { key: "similarity", label: "Similarity", show: bar },
      ]),
      hint(
        `Its neighbours${isPart ? " in all the documents, whatever the capitals" : ""}. 1 is the same, and 0 unrelated. `,
        link("See them on a map", "neighbors", { word: state.word }),
        ".",
      ),
    ),
  );
}

function sense(row, found, state) {
  const uses = count(Math.round(row.share * found.occurrences), "use");
  return h(
    "div",
    h(
      "h3",
      `Sense ${row.sense}: ${percent(row.share)}, `,
      link(uses, "concordance", { ...selection(state), sense: row.sense }),
    ),
    row.words && hint(`Near it: ${row.words}`),
    found.quotations.filter((each) => each.sense === row.sense).map(quotation),
  );
}

function shares(question, { rows, periods, by }, state) {
  const names = [...new Set(periods.map((each) => each.period))];
  const byPeriod = names.map((name) => {
    const own = periods.filter((each) => each.period === name && each.share != null);
    return { name, ...Object.fromEntries(own.map((each) => [each.sense, each])) };
  });
  const share = ({ share, count: uses, period, sense }) =>
    uses
      ? link(`${percent(share)} (${whole(uses)})`, "concordance", { ...inGroup(state, period), sense })
      : percent(share);
  const columns = rows.map(({ sense }) => ({ key: sense, label: `Sense ${sense}`, show: share }));
  return split(
    plotCard(`Its senses by ${by}`, question),
    card(
      "Shares",
      downloads(question, ["csv"], "periods"),
      longTable(byPeriod, [{ key: "name", label: by }, ...columns]),
      hint("Each sense's share of the word's uses there, and their number. Click one to read them."),
    ),
  );
}

function senses(state) {
  const [question, divided] = [selection(state), state].map((fields) => new Question("senses", fields));
  const caution =
    "Uses are grouped by the words around them, so senses that share a subject stay together. " +
    "Read some before you name one.";
  const render = (found) =>
    card(
      found.rows.length > 1 ? `Its ${found.rows.length} senses` : "One sense was found",
      downloads(question, ["xlsx"]),
      h(
        "div.quotations",
        found.rows.map((row) => sense(row, found, state)),
      ),
      hint(caution),
    );
  const next = ({ rows }) => state.by && rows.length > 1 && answer(divided, (found) => shares(divided, found, state));
  return answerThen(question, render, next, "Sorting its uses into senses…");
}

/** A pattern, which has `matched` words, has no vector and so no neighbours. */
function parts(state, space, matched) {
  return [
    chips("", [
      ["Read it in context", "concordance", selection(state)],
      space.can.has("change") && ["See how it changed", "change", { ...state, match_case: "", cluster: "" }],
    ]),
    state.by && byGroup(state),
    h("div.halves", company(state), space.can.has("neighbors") && !matched && nearest(state)),
    space.can.has("senses") && senses(state),
  ];
}

export default {
  id: "word",
  title: "Word",
  needs: "concordance",
  lead: "How often a word is used, the company that it keeps, the words like it, and its senses.",
  action: "Show",
  fields: (space) => [
    text("word", "Word or phrase", { required: true }),
    tick("match_case", "Match capitals"),
    authors(space),
    grouping(space),
    filters(space),
  ],

  show(asked, space) {
    if (!asked.word) {
      const examples = space.examples.map((word) => [word, "word", { word }]);
      return empty("Type a word, a phrase, or a pattern such as nation*.", chips("Or try", examples));
    }
    const state = { ...asked, by: asked.by ?? space.groupings[0] };
    const question = new Question("frequency", counting(state));
    const render = ({ rows: [row], matched }) =>
      row.count
        ? [overall(question, row, state), matchedWords(matched, "word", state)]
        : empty("It is not used, written so, in these documents.");
    return answerThen(question, render, ({ rows, matched }) => rows[0].count > 0 && parts(state, space, matched));
  },
};
