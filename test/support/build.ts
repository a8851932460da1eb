import { execaNode } from "execa";

export default async function buildTheBinaryThatTestsRun() {
  await execaNode("tools/build.js");
}
