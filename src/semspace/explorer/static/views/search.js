import { Question } from "../api.js";
import { count, decimal, h, link, shortened } from "../dom.js";
import { choice, number, text } from "../forms.js";
import { answer, card, chips, downloads, empty, hint } from "../parts.js";

const OWN_COLUMNS = ["query_id", "rank", "id", "score", "relevance", "snippet", "why"];
const MODES = [
  ["", "words and meaning"],
  ["keyword", "words, exact forms first"],
  ["latent", "meaning"],
];

function hit(row, columns, state) {
  const pieces = row.snippet.split("**");
  const quote = pieces.join("").replace(/^…|…$/g, "");
  const facts = columns.filter((name) => !OWN_COLUMNS.includes(name) && row[name]);
  const more = link("More like this", "search", { ...state, query: "", like: row.id });
  return h(
    "li",
    h("h3", link(row.id, "document", { id: row.id, quote: quote.slice(0, 80), mark: pieces[1] })),
    facts.length > 0 &&
      h(
        "p.facts",
        facts.slice(0, 6).map((name) => h("span", `${name}: ${shortened(row[name], 60)}`)),
      ),
    h(
      "p.snippet",
      { dir: "auto" },
      pieces.map((piece, place) => (place % 2 ? h("mark", piece) : piece)),
    ),
    h("p.source", `Relevance ${decimal(row.relevance)} · Score ${decimal(row.score)}`, row.why && `, from ${row.why}`, " · ", more),
  );
}

export default {
  id: "search",
  title: "Search",
  needs: "search",
  lead: "The documents that best match what you describe. Put an exact phrase in double quotes, and a minus before a word to leave it out.",
  action: "Search",
  fields: (space) => [
    text("query", "Look for", { required: true }),
    space.columns.length > 0 && text("where", "Only where", { placeholder: "optional: column=value" }),
    space.info.model === "search" && space.can.has("neighbors") && choice("mode", "Match by", MODES),
    number("n", "How many", 10),
  ],

  show(state, space) {
    if (!state.query && !state.like) {
      const filters = `To narrow it, write conditions such as year>=1950; party=Whig on ${space.columns.join(", ")}.`;
      return empty(
        "Type a few words or a whole sentence.",
        chips(
          "Or try",
          space.examples.map((query) => [query, "search", { query }]),
        ),
        space.columns.length > 0 && hint(filters),
      );
    }
    const question = new Question("search", state);
    return answer(question, ({ rows, columns, notes }) => {
      const told = notes.map((note) => h("p.note", note));
      if (!rows.length) return [told, empty("No document matches. Try other words, or fewer conditions.")];
      const title = `${count(rows.length, "document")}${state.like ? ` like ${state.like}` : ", the best first"}`;
      return card(
        title,
        downloads(question),
        told,
        h(
          "ol.hits",
          rows.map((row) => hit(row, columns, state)),
        ),
      );
    });
  },
};
