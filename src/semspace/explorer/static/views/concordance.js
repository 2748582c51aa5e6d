import { Question } from "../api.js";
import { count, h, whole } from "../dom.js";
import { choice, number, text } from "../forms.js";
import { answer, card, chips, downloads, empty, hint, pager, place } from "../parts.js";

function line(row, by) {
  const words = [h("span.before", h("bdi", row.before)), h("mark", row.match), h("span.after", h("bdi", row.after))];
  return h("li", h("p.line", { dir: "auto" }, words), h("p.source", place(row), row[by] && ` · ${row[by]}`));
}

export default {
  id: "concordance",
  title: "In context",
  needs: "concordance",
  lead: "Every use of a word or a phrase, as it was written.",
  action: "Find",
  fields: (space) => [
    text("word", "Word or phrase", { required: true }),
    text("near", "In passages that also hold", { placeholder: "optional" }),
    space.columns.length > 0 && choice("by", "Also show", [["", "nothing"], ...space.columns]),
    number("n", "On a page", 25, 1000),
  ],

  show(state, space) {
    if (!state.word) {
      const examples = space.examples.map((word) => [word, "concordance", { word }]);
      return empty("Type a word to read the lines that hold it.", chips("Or try", examples));
    }
    const question = new Question("concordance", state);
    const [start, size] = [Number(state.start ?? 0), Number(state.n ?? 25)];
    return answer(question, ({ rows, columns, occurrences, documents }) => {
      if (!rows.length) return empty(state.near ? "No passage holds both." : "There are no such lines.");
      const end = start + rows.length;
      return card(
        `${count(occurrences, "use")} in ${count(documents, "document")}`,
        downloads(question),
        h(
          "ol.concordance",
          rows.map((row) => line(row, state.by && columns[1])),
        ),
        hint(`Showing ${whole(start + 1)} to ${whole(end)}. The download holds these lines.`),
        pager(
          "concordance",
          start > 0 && { ...state, start: Math.max(start - size, 0) },
          end < occurrences && { ...state, start: end },
        ),
      );
    });
  },
};
