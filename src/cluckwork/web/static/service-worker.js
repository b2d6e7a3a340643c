// Keeps the day's entry form for when there is no signal, and sends what was saved in it later.
// The server puts `ASSETS`, the addresses of the style sheets and scripts, above this line.

const ENTRY_FORM = "/entries/new";
const OFFLINE_PAGE = "/offline";
const PATIENCE_MS = 10_000; // A weak signal hangs where no signal fails.
const REFRESH_MS = 10 * 60_000;

// "pages" and "outbox" belong to the user whom "/user" in "outbox" names.
const read = async (key) => (await (await caches.open("outbox")).match(key))?.json();
const write = async (key, value) => (await caches.open("outbox")).put(key, Response.json(value));
const remove = async (id) => (await caches.open("outbox")).delete(`/entry/${id}`);
const save = (entry) => write(`/entry/${entry.id}`, entry);
const forgetUser = () => Promise.all([caches.delete("pages"), caches.delete("outbox")]);

async function entries() {
  const keys = await (await caches.open("outbox")).keys();
  const all = await Promise.all(keys.filter(({ url }) => url.includes("/entry/")).map(read));
  return all.filter(Boolean).sort((one, other) => one.savedAt - other.savedAt);
}

// One job at a time, so that no entry is being sent twice, or stored after a sign-out.
let lastJob = Promise.resolve();
const inTurn = (job) => (lastJob = lastJob.then(job, job));

const fetchSoon = (url, options) => fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });

// Unlike an abort, this lets a slow reply finish once it has begun.
const orTimeOut = (reply) =>
  Promise.race([reply, new Promise((_, fail) => setTimeout(fail, PATIENCE_MS))]);

addEventListener("install", (event) => {
  event.waitUntil(caches.open("assets").then((assets) => assets.addAll(ASSETS)).then(() => skipWaiting()));
});

// The pages that an older version kept name its assets, so they are kept afresh before those go.
addEventListener("activate", (event) => {
  event.waitUntil(clients.claim());
  inTurn(async () => {
    const user = await read("/user");
    if (!user?.keptAt || !(await keepPages({ ...user, changedBooks: true }))) return;
    const assets = await caches.open("assets");
    for (const { url } of await assets.keys()) {
      if (!ASSETS.some((current) => url.endsWith(current))) await assets.delete(url);
    }
  });
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (origin !== location.origin) return;
  if (pathname.startsWith("/static/")) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  } else if (request.mode !== "navigate" || /^\/(oauth|api)\//.test(pathname)) {
    return;
  } else if (request.method === "GET") {
    event.respondWith(openPage(request, pathname));
  } else if (pathname === ENTRY_FORM && request.referrer.startsWith(`${origin}/`)) {
    event.respondWith(submitEntry(request));
  }
});

async function openPage(request, path) {
  const pages = await caches.open("pages");
  const own = await pages.match(path, { ignoreVary: true });
  const kept = own ?? (await pages.match(OFFLINE_PAGE, { ignoreVary: true }));
  if (!kept) return fetch(request);
  const reply = await (own ? orTimeOut(fetch(request)) : fetch(request)).catch(() => null);
  if (reply && !(own && isOutage(reply))) return reply;
  const html = (await kept.text()).replace("<body", "<body data-offline-copy");
  return new Response(html, { headers: kept.headers });
}

const isOutage = (reply) => reply.status > 500 || reply.status === 429;

// The address says which waiting entry, if any, this form is a new version of.
async function submitEntry(request) {
  const body = await request.clone().text();
  const earlier = new URL(request.url).searchParams.get("outbox");
  const reply = await orTimeOut(fetch(request)).catch(() => null);
  if (reply && !isOutage(reply)) {
    if (earlier && reply.type === "opaqueredirect") await remove(earlier);
    return reply;
  }
  const user = await read("/user");
  const fields = new URLSearchParams(body);
  if (!user || !fields.get("csrf_token")?.endsWith(user.id)) return reply ?? Response.error();
  const id = earlier ?? fields.get("form_key");
  await save({ id, body, state: "waiting", savedAt: Date.now() });
  await registration.sync?.register("outbox").catch(() => {});
  return Response.redirect(OFFLINE_PAGE, 303);
}

// The form's key makes the server store an entry once, however often it arrives.
async function sendWaiting() {
  for (const entry of await entries()) {
    if (entry.state !== "waiting") continue;
    const reply = await fetchSoon(ENTRY_FORM, {
      method: "POST",
      body: new URLSearchParams(entry.body),
      headers: { "Cluckwork-Outbox": "true" },
    }).catch(() => null);
    if (!reply || isOutage(reply) || reply.headers.has("Cluckwork-Detour")) return false;
    await save({ ...entry, state: reply.redirected ? "sent" : "refused" });
  }
  return true;
}

async function keepPages(user) {
  const known = await read("/user");
  const stale = known?.language !== user.language || Date.now() - known.keptAt > REFRESH_MS;
  if (!stale && !user.changedBooks) return true;
  const pages = await caches.open("pages");
  if (!user.recordsEntries) await pages.delete(ENTRY_FORM, { ignoreVary: true });
  for (const path of user.recordsEntries ? [ENTRY_FORM, OFFLINE_PAGE] : [OFFLINE_PAGE]) {
    const reply = await fetchSoon(path).catch(() => null);
    if (!reply?.ok || reply.redirected) return false;
    await pages.put(path, reply);
  }
  await write("/user", { ...user, keptAt: Date.now() });
  return true;
}

async function tellPages() {
  const news = { user: (await read("/user"))?.id, entries: await entries() };
  for (const page of await clients.matchAll({ includeUncontrolled: true })) page.postMessage(news);
}

const REQUESTS = {
  async visit({ user, offlineCopy }) {
    const known = await read("/user");
    if (known?.id !== user.id) {
      if (offlineCopy) return;
      await forgetUser();
      await write("/user", { id: user.id });
    }
    await tellPages();
    if (!offlineCopy) await keepPages(user);
    await sendWaiting();
  },
  send: sendWaiting,
  remove: ({ id }) => remove(id),
  // Waiting entries stay, unseen, in case the same person signs in again.
  async sessionEnded() {
    await caches.delete("pages");
    const known = await read("/user");
    if (known) await write("/user", { id: known.id });
  },
  signedOut: forgetUser,
};

addEventListener("message", (event) => {
  event.waitUntil(inTurn(() => REQUESTS[event.data.request](event.data)).then(tellPages));
});

// Where the browser has background sync, a failure here makes it try again later.
addEventListener("sync", (event) => {
  event.waitUntil(
    inTurn(sendWaiting).then(async (reached) => {
      await tellPages();
      if (!reached) throw new Error("The server could not be reached.");
    }),
  );
});
