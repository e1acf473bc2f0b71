// Serves `dist/` for as long as a file's tests run.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { after } from "node:test";
import { deflateSync } from "node:zlib";

/** Tests wait for what they expect and never for a time, so this only has to be long. */
export const PATIENCE = Number(process.env.PATIENCE ?? 180_000);
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const server = createServer(async (request, response) => {
  const name = request.url?.endsWith("/") ? "index.html" : basename(request.url ?? "");
  const contents = await readFile(`dist/${name}`).catch(() => undefined);
  const type = TYPES[extname(name)] ?? "application/octet-stream";
  response.writeHead(contents ? 200 : 404, { "content-type": type }).end(contents);
});
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));

/** It has a folder in it, as most hosts' addresses do. */
export const ADDRESS = `http://127.0.0.1:${(server.address() as AddressInfo).port}/daedal/`;

after(() => server.close());

/** A link in the first format, made without the page. */
export function linkTo(source: string): string {
  const contents = JSON.stringify({ source, input: "", level: { from: "puzzle", index: 0 } });
  return `${ADDRESS}#v=1&edit=${deflateSync(contents).toString("base64url")}`;
}
