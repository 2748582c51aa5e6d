import { Question } from "../api.js";
import { filters, grouping, several } from "../controls.js";
import { decimal, items, link, plural, whole } from "../dom.js";
import { choice, number, text } from "../forms.js";
import { answer, card, chips, downloads, empty, figures, hint, plotCard, wideTable } from "../parts.js";
import { contexts } from "./change.js";
import {
  authors,
  chanceColumn,
  chosen,
  dependent,
  division,
  firstOf,
  intervalColumn,
  only,
  rateColumn,
  usesLink,
} from "./grouped.js";

const MOST_PLOTTED = 24; // The library's figure has room for this many groups.

function keyWords(question, found, state) {
  const groups = Map.groupBy(found.rows, (row) => row.period);
  // Contexts are compared between named groups, so one group against the rest gives way to them all.
  const contextsOf = { ...state, compare: "contexts", groups: items(state.groups).length > 1 && state.groups };
  const columns = [
    { key: "word", label: "Word", show: (word) => link(word, "groups", { ...contextsOf, word }) },
    { key: "count", label: "Uses", show: (uses, row) => usesLink(uses, row.word, row.period, question) },
    { key: "documents", label: "Documents" },
    rateColumn(),
    rateColumn("In the rest", "rest_per_million"),
    { key: "log_ratio", label: "Log ratio", show: (ratio) => decimal(ratio) },
    intervalColumn(2),
    chanceColumn("q_value", "q value"),
  ];
  const meaning =
    "A log ratio of 1 means twice as common as in the rest, 2 four times and 3 eight times. The q value is the " +
    "share of false alarms to expect among words this clear. Click a word to see how the groups use it, or its " +
    "count to read those uses.";
  return [
    card(
      `Key words by ${found.by}`,
      downloads(question, ["csv", "xlsx"]),
      figures(
        [whole(found.discoveries), `key ${plural(found.discoveries, "word is", "words are")} beyond chance`],
        [whole(found.tested), `${plural(found.tested, "word was", "words were")} tested`],
      ),
      hint(meaning),
    ),
    firstOf([...groups], MOST_PLOTTED, (some) => some.map(([name, rows]) => card(name, [], wideTable(rows, columns)))),
    groups.size > 0 && groups.size <= MOST_PLOTTED && plotCard("Log ratios", question),
  ];
}

function fields(space) {
  const compare = choice("compare", "Compare", [
    ["", "which words they use"],
    ["contexts", "how they use a word"],
  ]);
  const word = text("word", "Word or phrase", { placeholder: "empty: all" });
  const columns = space.columns.map((name) => [name]);
  const control = space.columns.length > 1 && several("control", "Hold fixed", "choose…", columns);
  const sort = choice("sort", "First come", [
    ["", "the surest"],
    ["log-ratio", "the most exclusive"],
  ]);
  const isContexts = () => chosen(compare)() === "contexts";
  const isKeyWords = () => !isContexts();
  const countsUses = () => isKeyWords() || !chosen(word)();
  const [n, least] = [number("n", "Words each", 15), number("min_count", "Fewest uses", 10, 1e6)];
  if (control) control.classList.add("wide");
  return [
    [compare, word, authors(space), sort, n, least],
    [grouping(space), control, filters(space)],
    dependent(
      [compare, word],
      [word, isContexts],
      [control, isContexts],
      [sort, isKeyWords],
      [n, isKeyWords],
      [least, countsUses],
    ),
  ];
}

export default {
  id: "groups",
  title: "Groups",
  needs: "change",
  lead: "The words that mark out a group, and whether groups use a word differently once other things are held fixed.",
  action: "Compare",
  fields,
  kept: { show: 1 },

  show(state, space) {
    if (!Object.keys(state).length) {
      return empty(
        "Choose the column that makes the groups. Name one group to compare it with all the rest.",
        hint("Where a few people wrote many documents each, choose their column under “Count once each”."),
        chips(
          "Key words by",
          space.groupings.map((by) => [by, "groups", { by }]),
        ),
      );
    }
    const divided = division(state, space.groupings[0]);
    if (state.compare) return contexts("groups", state, { ...divided, ...only(state, "word", "control") });
    const asked = { ...divided, ...only(state, "sort", "n", "min_count") };
    const question = new Question("keywords", asked);
    return answer(question, (found) => keyWords(question, found, divided), "Counting…");
  },
};
