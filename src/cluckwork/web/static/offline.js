// The page's side of service-worker.js: it says who is signed in, and lists what waits to be sent.

const ENTRY_FORM = "/entries/new";
const RETRY_MS = 15_000;

const page = document.body.dataset;
const offlineCopy = "offlineCopy" in page;
const outbox = document.getElementById("outbox");
let waiting = [];

async function ask(request, details) {
  (await navigator.serviceWorker.ready).active.postMessage({ request, ...details });
}

// The copy was kept earlier, and may be used many times.
function renew(form) {
  form.elements.form_key.value = crypto.randomUUID();
  const parts = new Intl.DateTimeFormat("en", {
    timeZone: page.timezone, year: "numeric", month: "2-digit", day: "2-digit",
  }).formatToParts();
  const today = ["year", "month", "day"].map((type) => parts.find((part) => part.type === type).value).join("-");
  const { date, flock } = form.elements;
  if (date?.max) date.max = today;
  const asked = new URLSearchParams(location.search);
  if (date) date.value = asked.get("date") ?? today;
  if (flock && asked.has("flock")) flock.value = asked.get("flock");
}

// Sending it as an ordinary form brings back the refusal, beside what was typed.
function reopen(entry) {
  const form = Object.assign(document.createElement("form"), { method: "post", hidden: true });
  form.action = `${ENTRY_FORM}?${new URLSearchParams({ outbox: entry.id })}`;
  for (const [name, value] of new URLSearchParams(entry.body)) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  HTMLFormElement.prototype.submit.call(form); // A field may be named "submit".
}

function describe(entry, flocks) {
  const fields = new URLSearchParams(entry.body);
  const day = new Date(fields.get("date"));
  const format = { dateStyle: "medium", timeZone: "UTC" };
  const date = isNaN(day) ? "" : day.toLocaleDateString(document.documentElement.lang, format);
  return [flocks.get(fields.get("flock")), date].filter(Boolean).join(", ");
}

async function flockNames() {
  const kept = await caches.match(ENTRY_FORM, { ignoreVary: true });
  const form = new DOMParser().parseFromString((await kept?.text()) ?? "", "text/html");
  return new Map([...form.querySelectorAll("[name=flock] option")].map(({ value, text }) => [value, text]));
}

async function show({ user, entries }) {
  if (user !== page.user) return outbox.replaceChildren();
  waiting = entries.filter(({ state }) => state !== "sent");
  const flocks = entries.length ? await flockNames() : null;
  const open = new URLSearchParams(location.search).get("outbox");
  const rows = entries.filter(({ id }) => id !== open).map((entry) => {
    const row = document.getElementById(`outbox-${entry.state}`).content.firstElementChild.cloneNode(true);
    const remove = () => ask("remove", { id: entry.id });
    row.querySelector("bdi").textContent = describe(entry, flocks);
    row.querySelector("[data-reopen]")?.addEventListener("click", () => reopen(entry));
    row.querySelector("[data-dismiss]")?.addEventListener("click", remove);
    row.querySelector("[data-discard]")?.addEventListener("click", () => confirm(outbox.dataset.discard) && remove());
    return row;
  });
  outbox.replaceChildren(...rows);
}

function start() {
  navigator.serviceWorker.register("/service-worker.js");
  navigator.serviceWorker.onmessage = ({ data }) => show(data);
  const user = {
    id: page.user,
    language: document.documentElement.lang,
    recordsEntries: "recordsEntries" in page,
    changedBooks: new URLSearchParams(location.search).has("done") || location.pathname === ENTRY_FORM,
  };
  ask("visit", { user, offlineCopy });
  const send = () => waiting.some(({ state }) => state === "waiting") && ask("send");
  addEventListener("online", send);
  setInterval(send, RETRY_MS);

  const entryForm = location.pathname === ENTRY_FORM && document.querySelector("main form");
  if (entryForm && offlineCopy) renew(entryForm);
  if (entryForm && navigator.serviceWorker.controller) entryForm.dataset.worksOffline = "";
  for (const form of document.querySelectorAll("[action='/sign-out']")) {
    form.addEventListener("submit", (event) => {
      if (waiting.length && navigator.onLine && !confirm(outbox.dataset.signOut)) event.preventDefault();
    });
  }
}

// Browsers offer a service worker only over https and on localhost.
if (navigator.serviceWorker && outbox) start();
else if (navigator.serviceWorker && location.pathname === "/sign-in" && !page.user) {
  ask(new URLSearchParams(location.search).get("done") === "signed_out" ? "signedOut" : "sessionEnded");
}
