// The page's frame: it reads the address, and shows that view if the space can have it.
//
// A view has an id, a title, a lead and the ability that it `needs`; `fields(space)` and an `action` for its
// form; and `show(state, space)`, which makes its results.

import { abandon, connect } from "./api.js";
import { addressed, button, copy, count, fill, h } from "./dom.js";
import { guardFocus } from "./focus.js";
import { form, restore } from "./forms.js";
import { markInMenu, showMenu } from "./menu.js";
import { problem } from "./parts.js";
import { AREAS } from "./views/index.js";
import { returnTo, revive, step } from "./visits.js";

const main = document.querySelector("main");
const results = h("div.stack", { id: "results" });
let current;

function focusForm() {
  const fields = [...main.querySelectorAll("input, textarea, select")];
  (fields.find((field) => !field.disabled && field.getClientRects().length) ?? main.querySelector("h1")).focus();
}

const homeLink = (text) => h("a", { href: location.pathname.replace(/spaces\/[^/]+\/$/, "") }, text);

function copyLink() {
  const promise = Object.keys(addressed()[1]).some((name) => name.endsWith("held"))
    ? "It holds your choices, but not your file or long text. Whoever opens it must add that again."
    : "It opens this view while the explorer is running on this space.";
  copy(location.href.replace(/\/token=\w+/, ""), `Link copied. ${promise}`);
}

function openView(view, space) {
  const heading = h("div.head", h("h1", { tabindex: -1 }, view.title), button("Copy link", copyLink));
  fill(
    main,
    heading,
    h("p.lead", view.lead),
    view.fields && form(view.id, view.fields(space), view.action, view.kept),
    results,
  );
}

function route(views, space) {
  const [id, fields] = addressed();
  const view = views.find((each) => each.id === id) ?? views[0];
  const state = view.id === id ? fields : {};
  const typing = view === current && main.querySelector(":scope > form")?.contains(document.activeElement);
  const visit = step(main, results);
  // Within one view the form is shared, and its results may have changed it, so they are made again.
  const isRevived = visit?.isWhole && view !== current;
  abandon();
  if (isRevived) revive(visit);
  else if (view !== current) openView(view, space);
  current = view;
  markInMenu(view);
  if (view.fields) restore(main.querySelector("form"), state);
  const subject = state.word ?? state.query ?? state.id;
  document.title = [subject?.slice(0, 40), view.title, space.name].filter(Boolean).join(" · ");
  if (!isRevived) showResults(view, state, space, id && id !== view.id);
  if (!typing) {
    scrollTo(0, 0);
    if (Object.keys(state).length) main.querySelector("h1").focus();
    else focusForm();
  }
  if (visit) returnTo(visit, results);
}

function showResults(view, state, space, isSubstitute) {
  const refusal = isSubstitute && problem(new Error("That link is for a view which this space does not have"));
  try {
    fill(results, refusal, view.show(state, space));
  } catch (error) {
    fill(results, problem(error));
  }
}

function start(facts) {
  const space = { ...facts, can: new Set(facts.can) };
  const isPossible = (view) => !view.needs || space.can.has(view.needs);
  const views = AREAS.flatMap((area) => area.views).filter(isPossible);
  document.body.dataset.methods = space.methods;
  const { words, documents } = space.info;
  const size = [count(words, "different word"), documents && count(documents, "document")].filter(Boolean);
  fill(
    document.querySelector("#space"),
    h("strong", space.name),
    size.map((part) => h("span", part)),
  );
  const isListed = (view) => isPossible(view) && !view.unlisted;
  const areas = AREAS.map((area) => ({ ...area, views: area.views.filter(isListed) }));
  showMenu(areas, location.pathname.includes("/spaces/") && homeLink("← All spaces"));
  addEventListener("hashchange", () => route(views, space));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
    event.preventDefault();
    focusForm();
  });
  route(views, space);
}

guardFocus();
document.querySelector("#skip").addEventListener("click", focusForm);
connect()
  .then(async (facts) => (facts.is_home ? (await import("./home/page.js")).showHome(facts, main) : start(facts)))
  .catch((error) => fill(main, problem(error), error.status === 404 && h("p.chips", homeLink("Go to the start"))));
