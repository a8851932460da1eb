import type { Project } from "../config/project.ts";
import { CREDENTIAL_VARIABLES, KEY_VARIABLES, LOGIN_VARIABLE } from "../config/secret-places.ts";
import type { GuardReport } from "../verdict/evidence.ts";
import type { Account } from "./control-answers.ts";
import { Refused } from "./refusal.ts";

type Payer = Pick<GuardReport, "credential" | "renewal">;

export const REHEARSAL_PAYER: Payer = { credential: "no credential (a rehearsal)" };

/** The credentials that the CLI may see. A key would silently win over a login, so `auth: login` gets none. */
export function credentialVariables({ settings, secrets }: Project): Record<string, string> {
  const byChoice = { key: KEY_VARIABLES, login: [LOGIN_VARIABLE] };
  const names = settings.auth ? byChoice[settings.auth] : CREDENTIAL_VARIABLES;
  return Object.fromEntries(
    names.flatMap((env) => {
      const value = secrets.find({ env });
      return value ? [[env, value]] : [];
    }),
  );
}

/** Who pays, by the live CLI's own account: only it knows of a login in a keychain. */
export function confirmPayer(project: Project, account: Account, claude: string): Payer {
  const { auth } = project.settings;
  const given = credentialVariables(project);
  const sources = [account.apiKeySource, account.tokenSource].filter((source) => source && source !== "none");
  const key = KEY_VARIABLES.find((name) => sources.includes(name));
  const hasLogin =
    LOGIN_VARIABLE in given ||
    account.subscriptionType !== undefined ||
    sources.some((source = "") => !KEY_VARIABLES.includes(source));
  const logIn = `\`${claude} auth login\` as the user that runs runleash`;

  if (key && hasLogin && !auth) {
    throw new Refused(
      "auth",
      `Both ${key} and a Claude login are here, and the key would silently win. Say which pays: \`auth: key\` or \`auth: login\` in runleash.yaml.`,
    );
  }
  if (key && auth !== "login") {
    return { credential: `the API key in ${key}`, renewal: `Put a working key in ${key}` };
  }
  if (key) {
    throw new Refused(
      "auth",
      `\`auth: login\` is set, but the CLI's own settings give it ${key}. Remove it there.`,
    );
  }
  if (hasLogin && auth !== "key") {
    const plan = account.subscriptionType ? ` (${account.subscriptionType})` : "";
    return LOGIN_VARIABLE in given
      ? {
          credential: `the login token in ${LOGIN_VARIABLE}`,
          renewal: `Put a new token from \`${claude} setup-token\` in ${LOGIN_VARIABLE}`,
        }
      : { credential: `the stored Claude login${plan}`, renewal: `Run ${logIn}` };
  }
  const advice = {
    key: "`auth: key` is set, but ANTHROPIC_API_KEY is not. Add it to .env or to the environment.",
    login: `\`auth: login\` is set, but there is no Claude login. Run ${logIn}, or set ${LOGIN_VARIABLE}.`,
    either: `There is no Claude login and no API key. Run ${logIn}, or put ANTHROPIC_API_KEY in .env. To try a job without either, use \`runleash run JOB --rehearse\`.`,
  };
  throw new Refused("auth", advice[auth ?? "either"]);
}
