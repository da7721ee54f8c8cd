"use strict";

const path = require("node:path");

function getLoadablePath() {
  return path.join(__dirname, process.platform === "darwin" ? "vs.dylib" : "vs.so");
}

function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };
