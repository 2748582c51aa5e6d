// The words that differ most between periods or groups, and the lists that come with them.

import { Question } from "../api.js";
import { count, h, link, plural, whole } from "../dom.js";
import { card, downloads, figures, hint, plotCard } from "../parts.js";
import { chanceColumn, groupColumn, intervalColumn, longTable, rateColumn, slight, wordsColumn } from "./grouped.js";

const PLOTTED = 20;
const USES = { key: "frequency", label: "Uses" };

function summary(found) {
  const { discoveries, tested } = found;
  const size = (row) => [
    count(row.documents, "document"),
    row.clusters && `${whole(row.clusters)} by ${found.cluster}`,
  ];
  const groups = found.periods.map((row) => `${row.period} (${size(row).filter(Boolean).join(", ")})`);
  return card(
    "What differs?",
    [],
    figures(
      discoveries != null && [whole(discoveries), `${plural(discoveries, "word differs", "words differ")} by more than chance`],
      [whole(tested), `${plural(tested, "was", "were")} common enough to test`],
    ),
    discoveries === 0 && h("p", "No word surely differs, so those listed may all be accidents."),
    hint(`Compared: ${groups.join("; ")}.`),
  );
}

function changeColumns(found) {
  const near = found.control ? "Leans to" : "Nearest words";
  const isPair = found.periods.length === 2;
  const [first, second] = isPair ? found.periods.map((row) => row.period) : ["the first", "the second"];
  return [
    found.columns.includes("score") && { key: "score", label: "Score", show: slight },
    { key: "change", label: "Change", show: slight },
    found.columns.includes("low") && intervalColumn(3),
    found.discoveries != null && chanceColumn("q_value", "q\u00a0value"),
    USES,
    !isPair && { key: "between", label: "Differs most", show: (names) => h("span.between", names) },
    wordsColumn("before", `${near} in ${first}`),
    wordsColumn("after", `${near} in ${second}`),
  ];
}

function meaning(found) {
  const sentences = [
    found.control
      ? "Words that surely differ come first, and the rest follow by their evidence."
      : "The score is the part of a change that many documents attest.",
    found.discoveries != null && "The q value is the share of false alarms to expect among words this clear.",
    "Click a word to follow it, and read its quotations.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** `follow(word)` is the address of a word's own history, as a view and its state. */
export function ranking(question, found, follow) {
  const word = { key: "word", label: "Word", show: (name) => link(name, ...follow(name)) };
  const [first, last] = [found.periods[0].period, found.periods.at(-1).period];

  function list(title, part, columns, explanation) {
    const rows = found[part ?? "rows"];
    if (!rows) return null;
    const kind = rows.some((row) => row.kind !== "word") && {
      key: "kind",
      label: "Kind",
      show: (name) => name !== "word" && name,
    };
    const shown = longTable(rows, [word, ...columns, kind], part ? 8 : PLOTTED);
    return card(title, downloads(question, ["csv", "xlsx"], part), shown, hint(explanation));
  }
  function atOneEnd(part, [present, absent], when, nearest) {
    const columns = [
      rateColumn(`Per million in ${present}`),
      USES,
      found.periods.length > 2 && when,
      wordsColumn(nearest, "Nearest words"),
    ];
    return list(`In ${present}, and hardly in ${absent}`, part, columns, "The most widespread come first.");
  }

  return [
    summary(found),
    list("Ranking", undefined, changeColumns(found), meaning(found)),
    atOneEnd("new", [last, first], groupColumn("since", "Since"), "after"),
    atOneEnd("gone", [first, last], groupColumn("until", "Until"), "before"),
    list(
      "Names, numbers and formulae",
      "names",
      changeColumns(found),
      "Their contexts change with the news or with a house style.",
    ),
    plotCard("The head of the ranking", new Question("change", { ...question.fields, top: PLOTTED })),
  ];
}
