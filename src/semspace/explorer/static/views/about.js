import { h, whole } from "../dom.js";
import { card, figures, hint, sentence, split, table } from "../parts.js";

const MODELS = {
  lsa: "Latent Semantic Analysis: words are alike when they turn up in the same kinds of passage.",
  words: "A word space: words are alike when the same words stand near them.",
  search: "A search index, which finds documents by their words and by their meaning.",
  relations: "A space of relations: pairs of words are alike when the same phrases join them.",
  imported: "Word vectors that were made elsewhere. They come without text, so there is no search or evidence.",
};
const COUNTS = { words: "different words", documents: "documents", tokens: "words of text", dims: "dimensions" };
const KEYS = [
  ["/", "Go to the form"],
  ["Enter", "Send the form"],
  ["Ctrl + Enter", "Send it from a large text box"],
  ["Tab", "Move through fields, links and downloads"],
];

const shown = (value) => (value == null || typeof value === "string" ? value : JSON.stringify(value).slice(0, 200));

export default {
  id: "about",
  title: "About",
  lead: "The space that the answers come from.",

  show(state, { name, info, credit }) {
    const counts = Object.entries(COUNTS).map(([key, label]) => info[key] > 0 && [whole(info[key]), label]);
    const made = { model: info.model, ...info.settings, fingerprint: info.fingerprint, version: info.version };
    const settings = Object.entries(made).map(([key, value]) => ({
      Setting: key.replaceAll("_", " "),
      Value: shown(value),
    }));
    const keys = KEYS.map(([key, action]) => ({ Key: key, Action: action }));
    return [
      card(
        name,
        [],
        h("p", MODELS[info.model]),
        figures(...counts),
        credit && h("p", credit),
        info.notes?.map((note) => hint(note)),
      ),
      split(
        card("How it was made", [], table(settings, ["Setting", "Value"]), hint(sentence(info.convention))),
        card("Keyboard", [], table(keys, [{ key: "Key", show: (key) => h("kbd", key) }, "Action"])),
      ),
    ];
  },
};
