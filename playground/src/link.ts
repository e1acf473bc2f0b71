// A whole puzzle in the fragment of a link: `v=1&edit=DATA` or `v=1&play=DATA`.
// DATA is JSON, compressed by zlib, whose checksum shows damage, and written in base64url.

import { deflate, fromBase64, inflate, toBase64 } from "./bytes.ts";
import type { LevelId, Texts } from "./protocol.ts";

const VERSION = 1;
const MOST_BYTES = 32 * 2 ** 20;

export interface Shared extends Texts {
  level: LevelId;
  isPlayOnly: boolean;
}

export async function writeLink({ source, input, level, isPlayOnly }: Shared): Promise<string> {
  const base64 = await toBase64(await deflate(JSON.stringify({ source, input, level })));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `v=${VERSION}&${isPlayOnly ? "play" : "edit"}=${data}`;
}

/** It fails with a sentence for the user. */
export async function readLink(fragment: string): Promise<Shared> {
  const fields = new URLSearchParams(fragment);
  const version = Number(fields.get("v"));
  if (version > VERSION) {
    throw new Error("This link was made by a later version of the playground, which it needs.");
  }
  const data = fields.get("play") ?? fields.get("edit");
  const contents = version === VERSION && data ? await unpack(data).catch(() => null) : null;
  if (!isContents(contents)) {
    throw new Error("This link is damaged. It may have been cut short when it was copied.");
  }
  const { source, input, level } = contents;
  return { source, input, level, isPlayOnly: fields.has("play") };
}

async function unpack(data: string): Promise<unknown> {
  const packed = fromBase64(data.replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(await inflate(packed, "deflate", MOST_BYTES)));
}

function isContents(value: unknown): value is Omit<Shared, "isPlayOnly"> {
  const { source, input, level } = (value ?? {}) as Partial<Shared>;
  const isLevel =
    (level?.from === "puzzle" || level?.from === "input") && Number.isInteger(level.index);
  return typeof source === "string" && typeof input === "string" && isLevel;
}
