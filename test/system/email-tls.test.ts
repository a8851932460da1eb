import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { runleash } from "../support/cli.ts";
import { startMailServer } from "../support/mail-server.ts";
import { projectFolder, scratchFolder } from "../support/project.ts";

// The server is on loopback. Named as 0.0.0.0, it is held to the rules for a server elsewhere.
const HOST = "0.0.0.0";

test.each(["smtp", "smtps"])(
  "%s:// logs in over TLS, and only to a server that it can trust",
  async (scheme) => {
    const cwd = scratchFolder();
    await execa({
      cwd,
    })`openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:${HOST}`;
    const { port, mails } = await startMailServer({
      key: readFileSync(join(cwd, "key")),
      cert: readFileSync(join(cwd, "cert")),
      secure: scheme === "smtps",
      disabledCommands: [],
      allowInsecureAuth: false,
      onAuth: ({ username }, _, done) => done(null, { user: username }),
    });
    const mail = {
      type: "email",
      url: `${scheme}://me:pw@${HOST}:${port}`,
      from: "a@agency.test",
      to: "b@agency.test",
    };
    const folder = projectFolder({ settings: { channels: { mail } } });

    expect((await runleash(folder, ["notify", "mail"])).all).toMatch(/self.signed certificate/);
    expect(mails).toEqual([]);
    await runleash(folder, ["notify", "mail"], { env: { NODE_EXTRA_CA_CERTS: join(cwd, "cert") } });
    expect(mails).toMatchObject([{ user: "me" }]);
  },
);
