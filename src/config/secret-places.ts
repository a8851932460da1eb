// Where secrets are kept by custom. No run may read these, nor be given a copy.

/** At any depth. */
export const SECRET_NAMES = [
  ".env",
  ".env.*",
  "*.env",
  ".envrc",
  ".netrc",
  ".npmrc",
  ".pypirc",
  ".git-credentials",
];

export const HOME_SECRETS = [
  ".ssh",
  ".aws",
  ".gnupg",
  ".config/gh",
  ".claude.json",
  ".claude/.credentials.json",
];

/** In the project. A job or a channel may hold a secret as plain text. */
export const CONFIGURATION = ["runleash.yaml", "runleash.yml", "jobs"];

export const KEY_VARIABLES = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"];
export const LOGIN_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN";
export const CREDENTIAL_VARIABLES = [...KEY_VARIABLES, LOGIN_VARIABLE];
