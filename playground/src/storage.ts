// The browser's storage, which may be forbidden, full, or hold something else under a key.

/** What `work` gives, or nothing if it fails. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

type Area = "localStorage" | "sessionStorage";

/** The fields of a stored record, if it has this version. */
export function readRecord(
  key: string,
  version: number,
  area: Area = "localStorage",
): Record<string, unknown> | undefined {
  const record = attempt(() => JSON.parse(window[area].getItem(key) ?? ""));
  return record?.version === version ? record : undefined;
}

/** Says whether it was stored. If not, what was there before still is. */
export function writeRecord<T extends { version: number }>(
  key: string,
  record: T,
  area: Area = "localStorage",
): boolean {
  const write = () => {
    window[area].setItem(key, JSON.stringify(record));
    return true;
  };
  return attempt(write) ?? false;
}
