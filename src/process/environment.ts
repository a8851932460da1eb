import { userInfo } from "node:os";
import { delimiter, dirname, isAbsolute } from "node:path";

/** Whose account it is, its locale, and how this machine reaches the network. Nothing else is inherited. */
const INHERITED =
  /^(HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY|(https?|no)_proxy)$/;

const SYSTEM_FOLDERS = ["/usr/local/bin", "/usr/bin", "/bin"];

/** The least that a program needs. It holds no credential and nothing of systemd's or Claude Code's. */
export function baseEnvironment(from = process.env): Record<string, string> {
  const inherited = Object.entries(from).flatMap(([name, value]) =>
    value && INHERITED.test(name) ? [[name, value]] : [],
  );
  return { ...accountVariables(), ...Object.fromEntries(inherited), PATH: searchPath(from.PATH) };
}

/** Always reaches `node`, and the `npm` and `npx` beside it. Relative entries would run a workdir's files. */
export function searchPath(inherited = ""): string {
  const folders = [...inherited.split(delimiter), dirname(process.execPath), ...SYSTEM_FOLDERS];
  return [...new Set(folders.filter(isAbsolute))].join(delimiter);
}

function accountVariables(): Record<string, string> {
  try {
    const { username, homedir } = userInfo();
    return { HOME: homedir, USER: username, LOGNAME: username };
  } catch {
    return {}; // A container may run under a user id that has no account.
  }
}
