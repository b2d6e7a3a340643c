// A chat's side of MCP Apps, on the extension's own bridge. The tests bundle it for a browser.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What the specification tells a host to impose on a view that asks for nothing.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

window.showView = async ({ html, result, theme }) => {
  const frame = document.createElement("iframe");
  frame.title = "View";
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; height: 0; border: 0";
  document.body.style.margin = 0;
  document.body.replaceChildren(frame);
  const bridge = new AppBridge(null, { name: "host", version: "1" }, {}, { hostContext: { theme } });
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await initialized;
  await bridge.sendToolInput({ arguments: {} });
  await bridge.sendToolResult(result);
  window.bridge = bridge;
};
