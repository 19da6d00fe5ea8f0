// Sends a form without leaving the page, shows the server's answer in place, and keeps the work.
// The server works everything out, so the pages also run without this script.

import { drop, keep, recall } from "./memory.js";
import * as uploads from "./uploads.js";
import "./takeaway.js";

const form = document.querySelector("form");
const [result, problem, outdated, announcer] = ["result", "problem", "outdated", "status"].map(
  (id) => document.getElementById(id),
);
const isLive = "live" in form.dataset;
const opened = new Set();
// Counts requests, so that a slow answer cannot replace a later one.
let latest = 0;
// The `inputs()` that the result on the page belongs to.
let answered = null;

const fields = () => [...new FormData(form)].filter(([, value]) => typeof value === "string");
const inputs = () => JSON.stringify([fields(), uploads.names()]);
const hasResult = () => result.children.length > 0 && !result.querySelector(".empty");

// Asking the server

async function send({ submitter, editing } = {}) {
  const ticket = ++latest;
  result.ariaBusy = "true";
  const body = new FormData(form, submitter);
  await uploads.addTo(body);
  const sent = inputs();
  const answer = await ask(body);
  if (ticket !== latest) return;
  complain(answer.problem);
  if (answer.page) {
    const isCurrent = inputs() === sent;
    showResult(answer.page);
    showFields(answer.page, body, editing);
    answered = isCurrent ? inputs() : null;
  }
  result.ariaBusy = "false";
  takeStock();
}

// The answering page, or a problem to show in its place.
async function ask(body) {
  const { maxBytes, tooLarge } = document.body.dataset;
  if (new Blob([...body.values()]).size > maxBytes) return { problem: tooLarge };
  try {
    const response = await fetch(location.pathname, { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok) return { page };
    return { problem: (page.getElementById("problem") ?? page.body).textContent };
  } catch {
    return { problem: "No answer. Is the lab still running?" };
  }
}

// Showing its answer

function complain(message = "") {
  problem.textContent = announcer.textContent = message;
  problem.hidden = !message;
}

function showResult(page) {
  const focused = document.activeElement.closest("details")?.id;
  result.replaceChildren(...page.getElementById("result").childNodes);
  reopen();
  if (focused) document.querySelector(`#${focused} summary`)?.focus();
  announcer.textContent = result.querySelector("[data-say]")?.textContent ?? "";
}

// Takes over what the server chose, such as a threshold, except where the user is at work.
function showFields(page, sent, editing) {
  for (const field of form.querySelectorAll("[data-answered]")) {
    const answer = page.getElementById(field.id);
    if (field.dataset.drives) {
      field.max = answer.max;
      field.dataset.stops = answer.dataset.stops;
    }
    const isUntouched = !field.name || field.value === sent.get(field.name);
    if (field !== editing && isUntouched) field.value = answer.value;
    if (field.dataset.drives) field.ariaValueText = form.elements[field.dataset.drives].value;
  }
}

function reopen() {
  for (const each of result.querySelectorAll("details")) each.open = opened.has(each.dataset.name);
}

// Keeping the work

// Marks a result that no longer belongs to the form, and keeps the form for the next visit.
function takeStock() {
  const isStale = hasResult() && inputs() !== answered;
  result.classList.toggle("stale", isStale);
  outdated.hidden = !isStale || result.ariaBusy === "true" || !problem.hidden;
  keep("form", JSON.stringify({ fields: fields(), hasResult: hasResult() }));
}

function keepView() {
  for (const each of result.querySelectorAll("details")) {
    opened[each.open ? "add" : "delete"](each.dataset.name);
  }
  keep("view", JSON.stringify({ opened: [...opened], top: scrollY }));
}

// Fills in the form as it was left. The result is asked for again, since the model may be another.
async function resume() {
  const [kept, view] = ["form", "view"].map((name) => JSON.parse(recall(name)));
  view?.opened.forEach((name) => opened.add(name));
  reopen();
  if (kept) {
    fill(new URLSearchParams(kept.fields));
    if (kept.hasResult && inputs() !== answered) await send();
  }
  if (view && performance.getEntriesByType("navigation")[0].type !== "navigate") {
    scrollTo(0, view.top);
  }
}

function fill(values) {
  for (const field of form.querySelectorAll("[name]:not(button, [type=file])")) {
    const value = values.get(field.name);
    const isOffered = !field.options || [...field.options].some((each) => each.value === value);
    if (field.type === "checkbox") field.checked = values.has(field.name, field.value);
    else if (value !== null && isOffered) field.value = value;
  }
}

function startAgain() {
  removeEventListener("pagehide", keepView);
  uploads.clear();
  ["form", "view"].forEach(drop);
  location.replace(location.pathname);
}

// Listening

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await send({ submitter: event.submitter });
  // On a phone the answer lies below the form.
  const answer = result.parentElement;
  if (answer.offsetTop > form.offsetTop) answer.scrollIntoView();
});

form.addEventListener("input", ({ target }) => {
  if (target.dataset.drives) {
    form.elements[target.dataset.drives].value = target.dataset.stops.split(" ")[target.value];
  }
  const follows = isLive || ("resubmits" in target.dataset && hasResult());
  if (follows && target.validity.valid) send({ editing: target });
  takeStock();
});

result.addEventListener("toggle", keepView, { capture: true });
addEventListener("pagehide", keepView);
document.getElementById("clear").addEventListener("click", startAgain);

document.documentElement.classList.add("scripted");
answered = inputs();
uploads.start(takeStock, complain);
// An address with a query, such as a teacher's bookmark, says itself what to show the first time.
if (location.search) history.replaceState(null, "", location.pathname);
else await resume();
takeStock();
