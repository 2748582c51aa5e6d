import { Question } from "../api.js";
import { count, decimal, h, link, percent, plural, whole } from "../dom.js";
import { text } from "../forms.js";
import {
  answer,
  answerThen,
  card,
  chips,
  downloads,
  empty,
  figures,
  hint,
  plotCard,
  quotations,
  range,
  split,
  table,
} from "../parts.js";
import { waysOn } from "../problem.js";

const MATCHES = { word: "the same word", stem: "another form", meaning: "meaning" };

function summary(question, row) {
  return card(
    "How alike are they?",
    downloads(question),
    figures([decimal(row.similarity), "similarity (1 is the same, 0 unrelated)"]),
  );
}

function certainty(a, b) {
  const question = new Question("interval", { a, b });
  const render = ({ rows: [row] }) =>
    card(
      "How sure is that?",
      downloads(question),
      figures(row.low != null && [range(row.low, row), "95% interval, from drawing the documents again"], [
        whole(row.documents),
        `${plural(row.documents, "document holds", "documents hold")} the rarer word`,
      ]),
      row.verdict !== "ok" &&
        h("p.note", "Too little data: other documents could well give another figure. Do not rely on it."),
    );
  return answer(question, render, "Finding its interval. The first time, a large space takes a while…");
}

function contexts(a, b) {
  const question = new Question("explain", { a, b });
  const uses = (word, window) => (number, row) =>
    link(whole(number), "concordance", { word, near: row.context, window });
  const columns = ({ window }) => [
    { key: "context", label: "Context" },
    { key: "share", label: "Share", show: (share) => percent(share, 1) },
    { key: "count_a", label: `With “${a}”`, show: uses(a, window) },
    { key: "count_b", label: `With “${b}”`, show: uses(b, window) },
  ];
  const heading = (row) => `“${row.word}” near “${row.context}”`;
  const render = (found) => [
    found.rows.length
      ? split(
          plotCard("What makes them alike?", question, found.note),
          card(
            "Shared contexts",
            downloads(question),
            table(found.rows, columns(found)),
            hint(
              `The strongest of ${count(found.shared_contexts, "word")} found within ${found.window} words of both. `,
              "Click a count to read those uses.",
            ),
          ),
        )
      : empty("No word stands out in the company of both."),
    found.quotations.length > 0 &&
      card("In the text", downloads(question, ["csv"], "quotations"), quotations(found.quotations, heading)),
  ];
  return answer(question, render, "Reading the passages…");
}

function matches(a, b) {
  const question = new Question("explain", { a, b });
  const columns = [
    { key: "word_a", label: "In the first" },
    { key: "word_b", label: "In the second" },
    { key: "match", label: "Matched by", show: (kind) => MATCHES[kind] },
    { key: "similarity", label: "Similarity", show: (value) => decimal(value) },
  ];
  return answer(question, ({ rows, overlap }) =>
    rows.length
      ? card(
          "Which words match?",
          downloads(question),
          table(rows, columns),
          hint(`By their shared words alone, the two score ${decimal(overlap)}.`),
        )
      : empty("No word of one matches a word of the other."),
  );
}

export default {
  id: "evidence",
  title: "Compare",
  needs: "similarity",
  lead: "How alike two words or phrases are, and what that rests on.",
  action: "Compare",
  fields: () => [text("a", "This word", { required: true }), text("b", "with this one", { required: true })],

  show({ a, b }, space) {
    if (!a || !b) {
      const [a, b] = space.examples;
      return empty("Type two words to compare them.", chips("Or try", [b && [`${a} and ${b}`, "evidence", { a, b }]]));
    }
    const question = new Question("similarity", { a, b });
    const render = ({ rows: [row], lacking }) => [lacking.map(waysOn), summary(question, row)];
    return answerThen(question, render, ({ words }) => [
      words && space.can.has("interval") && certainty(a, b),
      space.can.has("explain") && (words ? contexts(a, b) : matches(a, b)),
    ]);
  },
};
