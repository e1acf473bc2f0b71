// The VS Code extension: it starts `daedal lsp` for puzzle files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("daedal").get("path"), args: ["lsp"] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "daedal" }));
  client = new LanguageClient("daedal", "Daedal", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
