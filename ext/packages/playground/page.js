// Switches between the tabs, and takes files.

import { call, cancel } from "./database.js";
import { openFile } from "./explain.js";
import { change as drawExamples } from "./teach.js";

const byId = (id) => document.getElementById(id);
let lastFile;

function showTab() {
  const tab = location.hash === "#teach" ? "teach" : "explain";
  for (const main of document.querySelectorAll("main")) main.hidden = main.dataset.tab !== tab;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}`;
  if (tab === "teach" && !byId("examples").rows.length) drawExamples();
}

function take(file) {
  if (!file) return;
  lastFile = file;
  location.hash = "explain";
  openFile(file, byId("encoding").value);
}

onhashchange = showTab;
ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  take(event.dataTransfer.files[0]);
};
byId("file").onchange = ({ target }) => {
  take(target.files[0]);
  // Otherwise choosing the same file again, once it is mended, would do nothing.
  target.value = "";
};
byId("encoding").onchange = () => take(lastFile);
byId("sample").onclick = async () =>
  take(new File([await (await fetch("accounts.csv")).blob()], "accounts.csv"));
byId("cancel").onclick = () => cancel();

showTab();
// The module loads while the reader looks for a file. Any error comes again with the first file.
call("exec", "").catch(() => {});
