// Sends a form without leaving the page, and shows the server's answer in place.
// The server works everything out, so the pages also run without this script.

const form = document.querySelector("form");
const result = document.getElementById("result");
const announcer = document.getElementById("status");
let latest = 0;

function complain(message) {
  const line = Object.assign(document.createElement("p"), { className: "error" });
  line.textContent = announcer.textContent = message;
  result.replaceChildren(line);
  result.ariaBusy = "false";
}

function show(page, editing) {
  const answer = page.getElementById("result");
  if (!answer) return complain(page.body.textContent);
  for (const opened of result.querySelectorAll("details[open]")) {
    page.getElementById(opened.id)?.setAttribute("open", "");
  }
  const focused = document.activeElement.closest("details")?.id;
  result.replaceChildren(...answer.childNodes);
  result.ariaBusy = "false";
  if (focused) document.querySelector(`#${focused} summary`)?.focus();
  announcer.textContent = result.querySelector("[data-say]")?.textContent ?? "";
  for (const field of form.querySelectorAll("[data-answered]")) {
    const answered = page.getElementById(field.id);
    if (answered && field !== editing) field.value = answered.value;
  }
}

async function send({ submitter, editing }) {
  const ticket = ++latest;
  const data = new FormData(form, submitter);
  const size = new Blob([...data.values()]).size;
  if (size > document.body.dataset.maxBytes) return complain(document.body.dataset.tooLarge);
  const posting = form.method === "post";
  const url = location.pathname + (posting ? "" : `?${new URLSearchParams(data)}`);
  result.ariaBusy = "true";
  try {
    const response = await fetch(url, posting ? { method: "POST", body: data } : {});
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (ticket === latest) show(page, editing);
  } catch {
    if (ticket === latest) complain("No answer. Is the lab still running, and each file still there?");
  }
}

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await send({ submitter: event.submitter });
  // On a phone the answer lies below the form.
  if (result.getBoundingClientRect().top > innerHeight / 2) result.scrollIntoView();
});

form?.addEventListener("input", ({ target }) => {
  if (target.dataset.drives) {
    const powers = "powers" in target.dataset;
    const text = !powers ? target.value : target.value === "0" ? "1" : `1e${target.value}`;
    form.elements[target.dataset.drives].value = target.ariaValueText = text;
  }
  const again = "resubmits" in target.dataset && !result.querySelector(".empty");
  // "1e" and "0." are on their way to a number, and no mistake yet.
  const unfinished = target.id === "threshold" && !(Number(target.value) > 0);
  if (("live" in form.dataset || again) && !unfinished) send({ editing: target });
});

for (const slider of document.querySelectorAll("[data-drives]")) slider.hidden = false;
