import { Question } from "../api.js";
import { filters, grouping } from "../controls.js";
import { button, chance, count, decimal, fill, h, whole } from "../dom.js";
import { choice, number } from "../forms.js";
import { answer, card, chips, downloads, empty, figures, hint, rounded, split, wideTable } from "../parts.js";
import { authors, division, documentLink, groupColumn, longTable } from "./grouped.js";
import { colouring, scatter } from "./map-points.js";

const clusterName = (row) => `${row.cluster}: ${(row.words ?? "").split(", ").slice(0, 3).join(", ")}`;

function mapCard(question, found) {
  const points = found.points.filter((point) => point.drawn);
  const names = new Map(found.clusters.map((row) => [row.cluster, clusterName(row)]));
  const byCluster = colouring([...names.values()], points, (point) => names.get(point.cluster), false);
  const byColumn =
    found.by && colouring(found.groups, points, (point) => point.period, found.ordered);
  const figure = h("figure.map");
  const numbers = h(
    "ul.legend",
    [...names.values()].map((name) => h("li", h("bdi", name))),
  );
  const draw = (colours) => fill(figure, scatter(points, colours), colours.legend, colours === byColumn && numbers);
  const colourBy = found.by && choice("", "Colours", [["column", found.by], "cluster"]);
  colourBy?.addEventListener("change", ({ target }) => draw(target.value === "column" ? byColumn : byCluster));
  const placed = found.clusters.reduce((sum, row) => sum + row.documents, 0);
  const sample =
    points.length < placed ? `These are ${whole(points.length)} of the ${whole(placed)}, drawn at random. ` : "";
  const meaning =
    "Click a point to read its document. The numbers mark the clusters. The map has only the two main directions " +
    "in which documents differ, so clusters that overlap here may be apart in others.";
  return card(
    "The map",
    downloads(question, ["svg", "pdf", "png"]),
    colourBy,
    draw(byColumn || byCluster),
    hint(sample + meaning),
  );
}

/** A card that lists one cluster's documents, and the function that chooses the cluster. */
function members(found) {
  const place = h("div.stack", { tabindex: -1 });
  const columns = [
    { key: "id", label: "Document", show: documentLink },
    found.by && groupColumn("period", found.by),
    { key: "similarity", label: "Likeness to its centre", show: rounded },
  ];
  function show(row) {
    const rows = found.points.filter((point) => point.cluster === row.cluster);
    const part = rows.length < row.documents ? `, and then a sample of its ${whole(row.documents)} documents` : "";
    fill(
      place,
      card(
        `Cluster ${clusterName(row)}`,
        [],
        longTable(rows, columns, 15),
        hint(`The most typical come first${part}.`),
      ),
    );
  }
  show(found.clusters[0]);
  return [place, show];
}

function results(question, found) {
  const [list, showMembers] = members(found);
  function open(row) {
    showMembers(row);
    list.focus();
  }
  const size = (documents, row) =>
    button(whole(documents), () => open(row), `List the ${count(documents, "document")} of cluster ${row.cluster}`);
  const columns = [
    { key: "cluster", label: "Cluster" },
    { key: "words", label: "Telling words", show: (words) => h("span.words.broad", words) },
    { key: "documents", label: "Documents", show: size },
    { key: "stability", label: "Stability", show: rounded },
    { key: "typical", label: "Most typical", show: (id) => h("span.whole-name", documentLink(id)) },
    ...Object.keys(found.clusters[0]).filter((key) => key.startsWith("in ")),
  ];
  return [
    card(
      `${count(found.total, "document")} in ${count(found.clusters.length, "cluster")}`,
      downloads(question, ["csv", "xlsx"]),
      figures(
        [decimal(found.silhouette), "silhouette: below 0.25, they are cuts through one cloud"],
        found.cramers_v != null && [decimal(found.cramers_v), `how closely they follow ${found.by}, from 0 to 1`],
        found.p_value != null && [chance(found.p_value), "p value of that"],
      ),
      hint("The download has a row for every document, with its cluster, its place and its metadata."),
    ),
    split(mapCard(question, found), list),
    card(
      "The clusters",
      downloads(question, ["csv"], "clusters"),
      wideTable(found.clusters, columns),
      hint(
        "Stability says how well a cluster is found again in random halves of the documents. Below 0.6, do not build on it.",
      ),
    ),
  ];
}

function fields(space) {
  const k = number("k", "Clusters", null, 200);
  Object.assign(k.querySelector("input"), { min: 2, placeholder: "as fits" });
  return [k, authors(space), grouping(space, { label: "Colour by", none: "cluster" }), filters(space)];
}

export default {
  id: "map",
  title: "Map of documents",
  needs: "concordance",
  lead: "The documents sorted into clusters by what they say, each named by its telling words.",
  action: "Draw",
  fields,
  kept: { show: 1 },

  show(state, space) {
    if (!Object.keys(state).length) {
      return empty(
        "Documents that say like things lie together. Colour them by a column to see whether the clusters follow it.",
        chips("", [["Draw the map", "map", { show: 1 }]]),
        chips(
          "Or colour it by",
          space.groupings.map((by) => [by, "map", { by }]),
        ),
      );
    }
    const question = new Question("clusters", { ...division(state), k: state.k });
    return answer(question, (found) => results(question, found), "Sorting the documents…");
  },
};
