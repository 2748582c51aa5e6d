import { button, copy, count, h, items, languageName, plural, whole } from "../dom.js";
import { card, figures, hint, sentence, split, table } from "../parts.js";

const COUNTS = {
  documents: ["document"],
  passages: ["passage"],
  tokens: ["word of text", "words of text"],
  words: ["different word"],
};
const KEYS = [
  ["/", "Go to the form"],
  ["Enter", "Send the form"],
  ["Ctrl + Enter", "Send it from a large text box"],
  ["Tab", "Move through fields, links and downloads"],
];

/** The settings that change how answers should be read, as sentences. The methods paragraph has them all. */
function choices({ settings, dims, dropped_words, holds_text }, columns) {
  const { unit, text, metadata, pattern, where, speakers, language, min_count, window } = settings;
  return [
    text && `The text came from the column “${text}”.`,
    speakers && `The speakers that were kept: ${items(speakers).join(", ")}.`,
    where && `Only documents with ${items(where).join(" and ")} were read.`,
    metadata && `The table ${metadata} describes the files.`,
    pattern && `The files' names were read as ${pattern}.`,
    columns.length > 0 && `Documents can be filtered or grouped by ${columns.join(", ")}.`,
    language && `The text was read as ${languageName(language)}.`,
    unit && `Each ${unit} is one passage.`,
    settings.stem && "Forms of a word that share a stem count as one.",
    settings.lemmas && "Words count under their dictionary forms.",
    settings.phrases && "Set phrases, such as “new york”, count as single words.",
    min_count > 1 && `A word had to be used at least ${whole(min_count)} times to be learned.`,
    dropped_words > 0 &&
      `${count(dropped_words, "word was", "different words were")} left out, as too rare or as stop words.`,
    window > 0 && `A word's company is the words within about ${window} of it, on either side.`,
    dims > 0 && `What was learned is held in ${count(dims, "dimension")}.`,
    holds_text ? "The space holds the text itself, so whoever gets a copy can read it." : "The space holds no text.",
  ].filter(Boolean);
}

export default {
  id: "about",
  title: "About",
  lead: "The space that the answers come from.",

  show(state, { name, summary, info, credit, methods, columns }) {
    const figure = ([key, nouns]) => info[key] > 0 && [whole(info[key]), plural(info[key], ...nouns)];
    const counts = Object.entries(COUNTS).map(figure);
    const sentences = choices(info, columns).map((text) => h("li", text));
    const keys = KEYS.map(([key, action]) => ({ Key: key, Action: action }));
    return [
      card(name, [], h("p", summary), figures(...counts), credit && hint(credit)),
      split(
        card(
          "How it was made",
          [],
          h("ul.plain", sentences),
          info.notes?.map((note) => hint(sentence(note))),
        ),
        card("Keyboard", [], table(keys, [{ key: "Key", show: (key) => h("kbd", key) }, "Action"])),
      ),
      h(
        "details.provenance",
        h("summary", "The technical description, for a paper's methods section"),
        h("p", methods),
        button("Copy the paragraph", () => copy(methods, "Paragraph copied.")),
      ),
    ];
  },
};
