// The library's messages, and the ways on from a word that it does not know.

import { addressed, h, items, link, whole } from "./dom.js";

const STARTS_WITH_FILE = /^\S+\.\w/;

/** A message of the library's, as a sentence. A file's name keeps its spelling. */
export function sentence(message) {
  const begun = STARTS_WITH_FILE.test(message) ? message : message[0].toUpperCase() + message.slice(1);
  return /[.?!]$/.test(message) ? begun : `${begun}.`;
}

/** The library's remarks in one box, so that several do not push the answer out of view. */
export const notes = (messages) =>
  messages.length > 0 &&
  h(
    "div.note.stack",
    messages.map((message) => h("p", sentence(message))),
  );

/** A link to the same view with one value mended. A question may call a field otherwise than its view does. */
function mend({ label, field, typed, mended }) {
  const [view, state] = addressed();
  const isTyped = (value) => value.trim() === typed;
  const name = [field, ...Object.keys(state)].find((each) => items(state[each]).some(isTyped));
  if (!name) return false;
  return link(label, view, { ...state, [name]: items(state[name]).map((value) => (isTyped(value) ? mended : value)) });
}

/** For a word that the space lacks: links to its uses, if it has any, and to close spellings. */
export function waysOn({ word, uses, mends = [] }) {
  const spellings = mends.map(mend).filter(Boolean);
  return [
    uses > 0 &&
      h(
        "p.chips",
        link(`Read ${uses === 1 ? "the use" : `the ${whole(uses)} uses`} of “${word}”`, "concordance", { word }),
      ),
    spellings.length > 0 && h("p.chips", h("span", "Did you mean"), spellings),
  ];
}

/** An error. A word that is only too rare for a vector is no mistake of the user's, so it is told as a note. */
export function problem(error) {
  const parts = [h("p", sentence(error.message)), waysOn(error)];
  return error.uses ? h("div.note.stack", parts) : h("div.problem", { role: "alert" }, parts);
}
