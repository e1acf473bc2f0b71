// A whole puzzle in the fragment of a link: `v=1&edit=DATA` or `v=1&play=DATA`.
// DATA is JSON, compressed by zlib, whose checksum shows damage, and written in base64url.

import { deflate, fromBase64, inflate, toBase64 } from "./bytes.ts";
import type { LevelId, Texts } from "./protocol.ts";
import { isLevelId, textsIn } from "./tasks.ts";

/** Version 2 adds `uses`. A link that has none says 1, so that any playground opens it. */
const NEWEST = 2;
const MOST_BYTES = 32 * 2 ** 20;

export interface Shared extends Texts {
  level: LevelId;
  isPlayOnly: boolean;
}

export async function writeLink(shared: Shared): Promise<string> {
  const { source, input, level, uses } = shared;
  const hasUses = Object.keys(uses).length > 0;
  const contents = JSON.stringify({ source, input, level, ...(hasUses && { uses }) });
  const base64 = await toBase64(await deflate(contents));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `v=${hasUses ? 2 : 1}&${shared.isPlayOnly ? "play" : "edit"}=${data}`;
}

/** It fails with a sentence for the user. */
export async function readLink(fragment: string): Promise<Shared> {
  const fields = new URLSearchParams(fragment);
  const version = Number(fields.get("v"));
  if (version > NEWEST) {
    throw new Error("This link was made by a later version of the playground, which it needs.");
  }
  const data = fields.get("play") ?? fields.get("edit");
  const contents = version >= 1 && data ? await unpack(data).catch(() => null) : null;
  const [texts, level] = [textsIn(contents), contents?.level];
  if (!texts || !isLevelId(level)) {
    throw new Error("This link is damaged. It may have been cut short when it was copied.");
  }
  return { ...texts, level, isPlayOnly: fields.has("play") };
}

async function unpack(data: string): Promise<{ level?: unknown } | null> {
  const packed = fromBase64(data.replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(await inflate(packed, "deflate", MOST_BYTES)));
}
