#!/usr/bin/env node
// This is dist/main.js. It runs the bundle with the bytecode that the build saved for this version of Node,
// if there is any: compiling is most of the time of a short command.
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/runleash.js`;
const bytecodeFile = `${__dirname}/node-${process.version}-${process.arch}.bytecode`;
const cachedData = existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined;
const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
script.runInThisContext()(require, filename);

module.exports = { script, bytecodeFile };
