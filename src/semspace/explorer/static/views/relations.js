import { Question } from "../api.js";
import { decimal, h, link } from "../dom.js";
import { choice, number, text } from "../forms.js";
import { answer, bar, card, downloads, empty, figures, hint, table, wordLink } from "../parts.js";

const METHODS = [
  ["", "all the evidence"],
  ["patterns", "joining phrases only"],
  ["lra", "phrases, with synonyms"],
];
const INGREDIENTS = {
  patterns: "by the phrases that join them",
  offsets: "by the step from word to word",
  words: "by the words' likeness",
  roles: "by the words' roles",
};

/** The library's list of ingredients, such as "patterns+words", in plain words. */
function basis(evidence) {
  const fromPhrases = evidence.split("+").map((name) => name === "patterns" || name === "variants");
  if (fromPhrases.every(Boolean)) return "joining phrases";
  return fromPhrases.some(Boolean) ? "joining phrases and word meanings" : "word meanings alone";
}

const SCORES = [
  { key: "similarity", label: "Similarity", show: bar },
  { key: "evidence", label: "Rests on", show: basis },
];

/** "a:b", "a, b" and "a b" are all a pair. */
const members = (typed = "") =>
  typed
    .split(/[:,：]/.test(typed) ? /[:,：]/ : /\s+/)
    .map((word) => word.trim())
    .filter(Boolean);

function support(pair, other) {
  const question = new Question("support", { pair, other });
  const example = (sentence, { id }) => [
    h("span.prose", sentence),
    link(`Document ${id}`, "document", { id, quote: sentence.slice(0, 80) }),
  ];
  const columns = [
    other && { key: "pair", label: "Pair" },
    { key: "pattern", label: "Wording" },
    { key: "count", label: "Uses" },
    { key: "sentence", label: "For example", show: example },
  ];
  return answer(
    question,
    ({ rows }) => rows.length > 0 && card("In the text", downloads(question), table(rows, columns)),
  );
}

function likeness(fields) {
  const question = new Question("relate", fields);
  return answer(question, ({ rows: [row] }) => {
    if (row.similarity == null) return empty("The text gives no evidence about these two pairs.");
    const captions = Object.entries({ similarity: "similarity of the relations", ...INGREDIENTS });
    const found = captions.map(([key, caption]) => [row[key] == null ? "–" : decimal(row[key]), caption]);
    return [
      card(
        `Is ${fields.pair} like ${fields.other}?`,
        downloads(question),
        figures(...found),
        hint(`It rests on ${basis(row.evidence)}.`),
      ),
      support(fields.pair, fields.other),
    ];
  });
}

function candidates(name, title, fields, pairOf) {
  const question = new Question(name, fields);
  const why = (other) => link("Why?", "relations", { ...fields, other });
  const columns = [
    name === "complete" ? { key: "word", label: "Word", show: wordLink } : { key: "pair", label: "Pair" },
    ...SCORES,
    { key: "pair", label: "Evidence", show: why },
  ];
  return answer(question, (found) => {
    const rows = found.rows.map((row) => ({ ...row, pair: pairOf(row, found.columns).join(":") }));
    return [
      rows.length ? card(title, downloads(question), table(rows, columns)) : empty("Nothing else is like it."),
      support(fields.pair),
    ];
  });
}

export default {
  id: "relations",
  title: "Relations",
  needs: "relations",
  lead: "Is mason to stone as carpenter is to wood? What else stands in that relation?",
  action: "Show",
  fields: () => [
    text("pair", "A pair", { required: true, placeholder: "mason:stone" }),
    text("other", "Another pair, or its first word", { placeholder: "optional" }),
    choice("method", "Judge by", METHODS),
    number("n", "How many", 10),
  ],

  show(state) {
    const [pair, other] = [members(state.pair), members(state.other)];
    if (!pair.length) {
      return empty(
        "Give a pair to see others like it.",
        hint("Add a second pair to compare them, or one word to complete it."),
      );
    }
    const fields = { ...state, pair: pair.join(":"), other: other.join(":") };
    if (!other.length) {
      const pairOf = (row, columns) => columns.slice(0, pair.length).map((key) => row[key]);
      return candidates("nearest_pairs", `Pairs like ${fields.pair}`, fields, pairOf);
    }
    if (other.length >= pair.length) return likeness(fields);
    return candidates("complete", `${fields.pair} is like ${fields.other}:what?`, fields, (row) => [
      ...other,
      row.word,
    ]);
  },
};
