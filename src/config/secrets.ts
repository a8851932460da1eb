import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import dotenv from "dotenv";
import { UsageError } from "../errors.ts";
import { rememberSecret } from "../redaction.ts";
import type { Secret, SecretRef } from "./fields.ts";
import { fillPath, fillRequired, type Values } from "./placeholders.ts";
import { readText } from "./read-file.ts";
import { CREDENTIAL_VARIABLES } from "./secret-places.ts";

export class MissingSecret extends UsageError {}

const LOOKS_SECRET = /(KEY|TOKEN|SECRET|PASSWORD|PASS|AUTH)(_|$)/i;

/** Finds secrets. Whatever it finds is from then on redacted from all that is stored, logged or sent. */
export class Secrets {
  /** The process's environment over the project's `.env`. It is never passed on whole. */
  readonly environment: NodeJS.ProcessEnv;

  constructor(
    private readonly root: string,
    readonly processEnvironment: NodeJS.ProcessEnv,
  ) {
    const written = existsSync(join(root, ".env")) ? dotenv.parse(readText(root, ".env")) : {};
    this.environment = { ...written, ...processEnvironment };
    for (const [name, value] of Object.entries(written)) {
      if (value && LOOKS_SECRET.test(name)) rememberSecret(value);
    }
    for (const env of CREDENTIAL_VARIABLES) this.find({ env });
  }

  /** Throws MissingSecret, with the fix, when it is unset or empty. `values` fill placeholders. */
  read(secret: Secret, values: Values = {}): string {
    if (typeof secret === "string") return secret;
    const named = withNamesFilled(secret, values);
    const value = this.find(named);
    if (value) return value;
    throw new MissingSecret(
      "env" in named
        ? `${named.env} is not set. Add it to .env or to the environment.`
        : `The secret file ${named.file} is missing or empty.`,
    );
  }

  find(secret: SecretRef): string | undefined {
    const inline = "env" in secret ? this.environment[secret.env] : undefined;
    const file = inline ? undefined : this.placesOf(secret).find((path) => existsSync(path));
    const value = (file ? readText(this.root, file) : inline)?.trim();
    if (value) rememberSecret(value);
    return value || undefined;
  }

  /** The files that may hold this secret, systemd's credentials first. */
  placesOf(secret: SecretRef): string[] {
    const credentials = this.environment.CREDENTIALS_DIRECTORY;
    const places = credentials ? [join(credentials, credentialName(secret))] : [];
    return "file" in secret ? [...places, resolve(this.root, secret.file)] : places;
  }
}

/** What a secret is called among systemd's credentials. */
export function credentialName(secret: SecretRef): string {
  return "env" in secret ? secret.env : basename(secret.file);
}

export function withNamesFilled(secret: SecretRef, values: Values): SecretRef {
  return "env" in secret
    ? { env: fillRequired(secret.env, values) }
    : { file: fillPath(secret.file, values) };
}

/** Every `{ env }` and `{ file }` in a piece of configuration. */
export function secretsIn(config: unknown, key = ""): SecretRef[] {
  if (typeof config !== "object" || config === null) return [];
  // A `deliver: { file }` step and a variable called `file` have a secret's shape.
  if (key !== "deliver" && key !== "env" && isSecretRef(config)) return [config];
  return Object.entries(config).flatMap(([inner, value]) =>
    secretsIn(value, Array.isArray(config) ? key : inner),
  );
}

function isSecretRef(value: object): value is SecretRef {
  const [only, ...others] = Object.entries(value);
  return others.length === 0 && (only?.[0] === "env" || only?.[0] === "file") && typeof only[1] === "string";
}
