import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

/** A real SMTP server on loopback. `mails` holds what it accepted, parsed, with the envelope's `recipients`. */
export async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    closeTimeout: 1,
    async onData(stream, { envelope, user }, done) {
      const mail = await simpleParser(stream);
      mails.push({ ...mail, user, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
    ...options,
  });
  server.on("error", () => {}); // Some tests hang up on purpose.
  const listener = server.listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const { port } = listener.address();
  return { url: `smtp://127.0.0.1:${port}`, port, mails, server };
}
