// An assistant on the official TypeScript SDK that knows nothing but a URL.
// It prints one JSON line for each event and takes its next step from standard input.
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [url, callback] = process.argv.slice(2);
const say = (event) => console.log(JSON.stringify(event));
const kept = {};
const authProvider = {
  redirectUrl: callback,
  clientMetadata: { client_name: "TypeScript Assistant", redirect_uris: [callback] },
  state: () => crypto.randomUUID(),
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  invalidateCredentials: () => void delete kept.tokens,
  redirectToAuthorization: (consent) => say({ consent }),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });

for await (const line of createInterface({ input: process.stdin })) {
  const { returned } = JSON.parse(line);
  if (returned) await newTransport().finishAuth(new URLSearchParams(returned));
  const client = new Client({ name: "assistant", version: "1" });
  try {
    await client.connect(newTransport());
    const reply = await client.callTool({ name: "cluckwork_get_farm" });
    say({ farm: reply.structuredContent, refresh_token: kept.tokens.refresh_token });
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
  } finally {
    await client.close();
  }
}
