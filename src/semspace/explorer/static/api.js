// Asking the server.

import { announce, h, items, parsed, query } from "./dom.js";

const STOPPED = "The explorer has stopped. Start it again with “semspace explore”, then reload this page.";
const LONGEST_NAME = 80; // characters in the name of a download
const SUBJECTS = ["word", "words", "a", "b", "query", "pair", "other", "id", "where", "groups", "low", "high"];
const UNNAMED = ["n", "start", "page", "show", "held", "text", "top", "file"];
const SIGNS = { ">=": " from ", "<=": " to ", ">": " over ", "<": " under ", "!=": " not " };
const SAVED_AGAIN = "Your file has been saved again or moved since you chose it. Please choose it again.";
let spaceName = "";
let pending = new AbortController();
let root = "/"; // where the API is: under the token

/** Drop the requests of the view that is being left. */
export function abandon() {
  pending.abort();
  pending = new AbortController();
}

/** What the form calls its fields, so that the library's messages can call them the same. */
function labels() {
  const fields = document.querySelectorAll("main [data-name]");
  return Object.fromEntries([...fields].map(({ dataset }) => [dataset.name, dataset.label]));
}

/** The response; or an Error with the server's message and, for an unknown word, its `suggestions`. */
export async function request(path, body, signal = pending.signal, task = "") {
  const headers = { "x-task": task, "x-labels": query(labels()) };
  const response = await fetch(root + path, { method: body ? "POST" : "GET", body, signal, headers }).catch(async (error) => {
    if (error.name === "AbortError") throw error;
    const isUnreadable = await body?.arrayBuffer().then(() => false, () => true);
    throw new Error(isUnreadable ? SAVED_AGAIN : STOPPED);
  });
  if (response.ok) return response;
  const facts = await response.json().catch(() => ({ error: "That request is too long. Please shorten it." }));
  throw Object.assign(new Error(facts.error), facts, { status: response.status });
}

/** What the space is. The token moves from the address to the browser's storage, so links can be shared. */
export async function connect() {
  const [, given, space = ""] = location.pathname.match(/^(\/token=\w+)?\/(spaces\/[^/]+\/)?/);
  let signed;
  const ask = async (path) => {
    [signed, root] = [path, path + space];
    return (await request("api/about")).json();
  };
  const orRemembered = (error) => (error.status === 403 ? ask(rememberedRoot()) : Promise.reject(error));
  const facts = given ? await ask(`${given}/`).catch(orRemembered) : await ask(rememberedRoot());
  spaceName = facts.name;
  try {
    localStorage.setItem("root", signed);
    history.replaceState(history.state, "", `/${space}${location.hash}`);
  } catch {
    // Where storage is forbidden the token stays in the address, so that reloading works.
  }
  return facts;
}

function rememberedRoot() {
  try {
    return localStorage.getItem("root") ?? "/";
  } catch {
    return "/";
  }
}

/** One question, whose answer comes as a table, a plot or a file. `body` is an upload. */
export class Question {
  constructor(name, fields, body) {
    Object.assign(this, { name, fields, body, task: crypto.randomUUID() });
  }

  send(format, options, signal) {
    const path = `api/${this.name}.${format}?${query({ ...this.fields, ...options })}`;
    return request(path, this.body, signal, format === "json" ? this.task : "");
  }

  /** How far the table has got: its stage, the work done and the total, where the library says. */
  async progress() {
    return (await request(`api/progress/${this.task}`)).json();
  }

  async table() {
    return (await this.send("json")).json();
  }

  /** The drawing, and the library's remarks on it. */
  async plot(width) {
    const response = await this.send("svg", { width });
    const drawing = new DOMParser().parseFromString(await response.text(), "image/svg+xml").documentElement;
    const remarks = items(parsed(response.headers.get("x-remarks") ?? "").remark);
    return { svg: document.importNode(drawing, true), remarks };
  }

  /** The file is named for the space, the question and all that was asked, unless `fileName` is given. */
  async download(format, part, fileName) {
    const asked = Object.entries(this.fields).flatMap(([field, value]) => inName(field, items(value)));
    const words = [withoutEnding(spaceName), this.name, part, ...asked].join(" ").match(/[\p{L}\p{M}\p{N}]+/gu);
    const stem = [...words.join("-")].slice(0, LONGEST_NAME).join("");
    const slow = setTimeout(() => announce("The file is being made, and will download when it is ready.", 8), 1000);
    try {
      const url = URL.createObjectURL(await (await this.send(format, { part }, null)).blob());
      h("a", { href: url, download: fileName ?? `${stem}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    } catch (error) {
      announce(error.message, 10);
    } finally {
      clearTimeout(slow);
    }
  }
}

const withoutEnding = (name) => name.replace(/(?<=.)\.\w+$/, "");

/** What a field adds to the name of a download. */
function inName(field, values) {
  if (!values.length || UNNAMED.includes(field)) return [];
  if (field === "name") return values.map(withoutEnding);
  const spelled = values.slice(0, 3).map((value) => String(value).replace(/[<>!]=?/g, (sign) => SIGNS[sign] ?? ""));
  return SUBJECTS.includes(field) ? spelled : [field, ...spelled];
}
