// The view's side of MCP Apps 2026-01-26: greet the host, show the result, and report our height.

const main = document.querySelector("main");
const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function followTheme({ theme }) {
  if (!theme) return;
  document.documentElement.style.colorScheme = theme;
  // The host's theme may differ from the device's, which the shared sheets ask about.
  for (const rule of darkRules) rule.media.mediaText = theme === "dark" ? "all" : "not all";
}
const darkRules = [...document.styleSheets[0].cssRules].filter((rule) =>
  rule.media?.mediaText.includes("prefers-color-scheme: dark"),
);

function start(host) {
  followTheme(host.hostContext ?? {});
  send({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    send({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result } = data;
  if (id === "start" && result) start(result);
  // The server has escaped every name in it. A refusal has none, and the view then takes no room.
  else if (method === "ui/notifications/tool-result") main.innerHTML = params._meta?.[main.dataset.key] ?? "";
  else if (method === "ui/notifications/host-context-changed") followTheme(params);
  else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} });
  else if (method && id !== undefined) send({ id, error: { code: -32601, message: "Method not found" } });
});

send({
  id: "start",
  method: "ui/initialize",
  params: {
    protocolVersion: "2026-01-26",
    appInfo: { name: "Cluckwork", version: main.dataset.version },
    appCapabilities: { availableDisplayModes: ["inline"] },
  },
});
