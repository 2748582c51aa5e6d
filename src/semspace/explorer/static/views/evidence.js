import { Question } from "../api.js";
import { count, decimal, h, link, percent, whole } from "../dom.js";
import { text } from "../forms.js";
import {
  answer,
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

function summary(question, row) {
  const doubtful = row.verdict && row.verdict !== "ok";
  return card(
    "How alike are they?",
    downloads(question),
    figures(
      [decimal(row.similarity), "similarity (1 is the same, 0 unrelated)"],
      row.low != null && [range(row.low, row), "95% interval, from redrawing the documents"],
      row.documents != null && [whole(row.documents), "documents hold the rarer word"],
    ),
    doubtful && h("p.note", "Too little data: other documents could well give another figure. Do not rely on it."),
  );
}

function contexts(a, b) {
  const question = new Question("explain", { a, b });
  const uses = (word) => (number, row) => link(whole(number), "concordance", { word, near: row.context });
  const columns = [
    { key: "context", label: "Context" },
    { key: "share", label: "Share", show: (share) => percent(share, 1) },
    { key: "count_a", label: `With “${a}”`, show: uses(a) },
    { key: "count_b", label: `With “${b}”`, show: uses(b) },
  ];
  const heading = (row) => `“${row.word}” near “${row.context}”`;
  const render = (found) => [
    found.rows.length
      ? split(
          plotCard("What makes them alike?", question, found.note),
          card(
            "Shared contexts",
            downloads(question),
            table(found.rows, columns),
            hint(`The strongest of ${count(found.shared_contexts, "word")} found near both. Click a count to read.`),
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
    { key: "match", label: "Matched by" },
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
    const [plain, interval] = ["similarity", "interval"].map((name) => new Question(name, { a, b }));
    return answer(plain, ({ rows: [row], words }) => [
      words && space.can.has("interval")
        ? answer(
            interval,
            ({ rows }) => summary(interval, rows[0]),
            `Similarity ${decimal(row.similarity)}. Finding its interval…`,
          )
        : summary(plain, row),
      space.can.has("explain") && (words ? contexts(a, b) : matches(a, b)),
    ]);
  },
};
