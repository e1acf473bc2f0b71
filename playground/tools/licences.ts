// Prints the licence notices of all code that goes into the site: Daedal, its crates and the
// page's packages. Those with the same text are listed together.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Dependency {
  name: string;
  licence: string;
  folder: string;
}

interface CargoMetadata {
  packages: { id: string; name: string; version: string; license: string; manifest_path: string }[];
  resolve: {
    root: string;
    nodes: { id: string; deps: { pkg: string; dep_kinds: { kind: string | null }[] }[] }[];
  };
}

function crates(): Dependency[] {
  const words = ["metadata", "--format-version=1", "--filter-platform=wasm32-unknown-unknown"];
  const output = execFileSync("cargo", words, { encoding: "utf8", maxBuffer: 2 ** 28 });
  const { packages, resolve }: CargoMetadata = JSON.parse(output);
  const linked = new Set([resolve.root]);
  for (const id of linked) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      if (dep_kinds.some(({ kind }) => kind === null)) linked.add(pkg);
    }
  }
  return packages
    .filter(({ id, name }) => linked.has(id) && !name.startsWith("daedal-"))
    .map(({ name, version, license, manifest_path }) => ({
      name: `${name} ${version}`,
      licence: license,
      folder: dirname(manifest_path),
    }));
}

function packages(): Dependency[] {
  const lock: { packages: Record<string, { dev?: boolean; version: string; license: string }> } =
    JSON.parse(readFileSync("package-lock.json", "utf8"));
  return Object.entries(lock.packages)
    .filter(([folder, { dev }]) => folder && !dev)
    .map(([folder, { version, license }]) => ({
      name: `${folder.split("node_modules/").at(-1)} ${version}`,
      licence: license,
      folder,
    }));
}

const holders = new Map<string, string[]>();
for (const { name, licence, folder } of [...crates(), ...packages()]) {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name),
  );
  const texts = files.map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  for (const text of texts.length > 0 ? texts : [`Licensed under ${licence}.`]) {
    holders.set(text, [...(holders.get(text) ?? []), name]);
  }
}
console.log("This page holds code of Daedal and of the projects below, and of Rust's standard");
console.log("library, which is copyright The Rust Project Contributors, under MIT or Apache-2.0.");
for (const [text, names] of holders) {
  console.log(`\n${"=".repeat(78)}\n${names.join("\n")}\n\n${text}`);
}
