// What the server read in the uploads, and what a pattern makes of their names.

import { button, count, h, whole } from "../dom.js";
import { hint, problem, sentence, table } from "../parts.js";

const IN_VIEW = 5; // files that were passed over; more are folded away

function omissions({ omitted, more_omitted, unreadable, error }, leaveOut) {
  if (!omitted.length) return null;
  const columns = [
    { key: "name", label: "File" },
    { key: "why", label: "Why" },
  ];
  return h(
    "details",
    { open: omitted.length <= IN_VIEW || Boolean(error) },
    h("summary", `${count(omitted.length + more_omitted, "file")} passed over`),
    table(omitted, columns),
    more_omitted > 0 && hint(`… and ${whole(more_omitted)} more.`),
    error && unreadable.length > 0 && button("Leave out the files that cannot be read", () => leaveOut(unreadable)),
  );
}

function metadata({ metadata, count: all }) {
  if (!metadata.length) {
    return hint("The documents have no metadata, such as a year or an author. Periods and groups need some.");
  }
  return table(metadata, [
    { key: "name", label: "Metadata" },
    { key: "documents", label: "Documents that have it", show: (number) => (number === all ? "all" : whole(number)) },
    { key: "values", label: "Values" },
  ]);
}

function opening({ id, text, metadata }) {
  const facts = Object.entries(metadata).slice(0, 8);
  return h(
    "li",
    h(
      "p.facts",
      h("strong", id),
      facts.map(([name, value]) => h("span", `${name}: ${value}`)),
    ),
    text ? h("p.snippet", { dir: "auto" }, text) : hint("It has no text."),
  );
}

/** `leaveOut` removes files by name, and `readAll` asks again for the whole of a large corpus. */
export function reading(found, leaveOut, readAll) {
  if (found.error) return [problem(new Error(found.error)), omissions(found, leaveOut)];
  const size = count(found.count, "document");
  return [
    found.is_whole
      ? h("p", h("strong", size), found.empty > 0 && `, of which ${whole(found.empty)} without text`)
      : h("p.buttons", h("span", "This describes only the start: ", h("strong", size), "."), button("Read them all", readAll)),
    found.remarks.map((remark) => hint(sentence(remark))),
    omissions(found, leaveOut),
    metadata(found),
    h("ol.openings", { "aria-label": "The first documents" }, found.documents.map(opening)),
  ];
}

/** `adopt` puts a pattern in the form. */
export function names({ rows, fields, tried, fitting, proposal, error }, pattern, adopt) {
  if (!pattern) {
    return [
      hint(`The names look like ${rows[0]?.name}. If they hold facts, write their shape with each fact in braces.`),
      proposal && button(`Start from ${proposal}`, () => adopt(proposal)),
    ];
  }
  if (error) return hint(sentence(error));
  const cells = rows.map((row) => ({ name: row.name, ...fields.map((field) => row.fields[field] ?? null) }));
  return [
    table(cells, [{ key: "name", label: "File" }, ...fields.map((label, key) => ({ key, label }))]),
    hint(`It fits ${whole(fitting)} of the ${count(tried, "name")} tried. Name each part as you like, as in {author}; {} skips one.`),
  ];
}
