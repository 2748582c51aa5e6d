import { Question } from "../api.js";
import { h, shortened } from "../dom.js";
import { answer, card, chips, empty, hint, pager } from "../parts.js";

/** The text, with `word` marked where it stands whole; or anywhere, in scripts that have no spaces. */
function marked(text, word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = text.split(new RegExp(`(?<![\\p{L}\\p{N}])(${escaped})(?![\\p{L}\\p{N}])`, "u"));
  const pieces = whole.length > 1 ? whole : text.split(new RegExp(`(${escaped})`, "u"));
  return pieces.map((piece, place) => (place % 2 ? h("mark", piece) : piece));
}

export default {
  id: "document",
  title: "Document",
  needs: "document",
  unlisted: true,
  lead: "The text as the space holds it, with its passages numbered.",

  show({ mark, ...state }) {
    if (!state.id) return empty("Open a document from a search result or a quotation.");
    return answer(new Question("document", state), (found) => {
      const passages = found.rows.map(({ passage, text }) => {
        const chosen = passage === found.marked;
        const attributes = { value: passage, dir: "auto", tabindex: chosen && -1 };
        return h(chosen ? "li.chosen" : "li", attributes, chosen && mark ? marked(text, mark) : text);
      });
      requestAnimationFrame(() => {
        const chosen = document.querySelector(".chosen");
        chosen?.focus({ preventScroll: true });
        (chosen?.querySelector("mark") ?? chosen)?.scrollIntoView({ block: "center" });
      });
      const facts = Object.entries(found.metadata).filter(([, value]) => value);
      const turn = (step) => ({ ...state, mark, page: found.page + step });
      return card(
        state.id,
        chips("", [["More like this", "search", { like: state.id }]]),
        h(
          "p.facts",
          facts.map(([name, value]) => h("span", `${name}: ${shortened(value, 200)}`)),
        ),
        h("ol.passages", passages),
        found.pages > 1 && hint(`Page ${found.page} of ${found.pages}.`),
        pager("document", found.page > 1 && turn(-1), found.page < found.pages && turn(1)),
      );
    });
  },
};
