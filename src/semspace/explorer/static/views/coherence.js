import { Question } from "../api.js";
import { decimal, h, percent, shortened, whole } from "../dom.js";
import { choice, source, text, upload } from "../forms.js";
import { answer, bar, card, downloads, empty, figures, hint, plotCard, table } from "../parts.js";

const SHOWN = 300;

function profile(question, { rows, total, summary: [summary] }, unit) {
  const prose = (text) => h("span.prose", shortened(text, 400));
  const columns = [
    { key: "transition", label: "Step" },
    { key: "coherence", label: "Coherence", show: bar },
    { key: "before", label: "From", show: prose },
    { key: "after", label: "To", show: prose },
  ];
  return [
    card(
      question.fields.name ?? "The whole text",
      downloads(question, ["csv"], "summary"),
      figures(
        [decimal(summary.coherence), `mean similarity of adjacent ${unit}s`],
        [decimal(summary.shuffled), "what a random order would give"],
        summary.prompt != null && [decimal(summary.prompt), "mean similarity to the topic"],
        [whole(summary[`${unit}s`]), `${unit}s`],
        [percent(summary.coverage), "of its words are known"],
      ),
    ),
    plotCard("Profile", question, "A dip marks a turn to another subject."),
    card(
      "Step by step",
      downloads(question, ["csv", "xlsx"]),
      table(rows.slice(0, SHOWN), columns),
      total > SHOWN && hint(`These are the first ${SHOWN} steps. The download has all ${whole(total)}.`),
    ),
  ];
}

export default {
  id: "coherence",
  title: "Coherence",
  needs: "coherence",
  lead: "How well each part of a text follows from the one before.",
  action: "Measure",
  fields: () => [
    source("Paste a text, or choose a plain text file", "An essay, a story or a transcript", ".txt,.md,text/plain"),
    choice("unit", "Step by", ["sentence", "paragraph", "line"]),
    text("prompt", "Also compare with a topic", { placeholder: "optional" }),
  ],

  show(state, space) {
    if (!state.text && !state.held) return empty("Paste two sentences or more. The text never leaves this computer.");
    const { name, unit = "sentence", prompt } = state;
    const question = new Question("coherence", { name, unit, prompt }, upload(state, space));
    return answer(question, (found) => profile(question, found, unit), "Measuring…");
  },
};
