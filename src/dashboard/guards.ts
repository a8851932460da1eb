import { hash } from "node:crypto";
import { isIP } from "node:net";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Project } from "../config/project.ts";
import { readTokens } from "../operations/dashboard-access.ts";
import { DAY, SECOND } from "../time.ts";

const SIGNED_IN_FOR = 30 * DAY;

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // With no-referrer, a browser would send our own forms with `Origin: null`.
  referrerPolicy: "same-origin",
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/** Refuses a site that has pointed its own name at this machine. Any port will do, since a tunnel may change it. */
export function knownHost({ settings: { dashboard } }: Project): MiddlewareHandler {
  const names = dashboard ? ["localhost", dashboard.host.toLowerCase()] : [];
  return async (context, next) => {
    const name = (context.req.header("host") ?? "").replace(/:\d+$/, "").replace(/^\[|\]$/g, "");
    if (isIP(name) || names.includes(name.toLowerCase())) return next();
    throw new HTTPException(403, { message: "Open the dashboard as localhost, or by its IP address." });
  };
}

/** Only our own pages may change anything. A cookie alone proves little: it is sent from other ports' pages too. */
export const sameOrigin: MiddlewareHandler = async ({ req }, next) => {
  if (req.method === "GET" || req.method === "HEAD") return next();
  const site = req.header("sec-fetch-site");
  if (site ? site === "same-origin" : req.header("origin") === `http://${req.header("host")}`) return next();
  throw new HTTPException(403, { message: "This request did not come from one of the dashboard's pages." });
};

export function signedIn({ stateFolder }: Project): MiddlewareHandler {
  // Browsers share cookies among a host's ports, so each project has a name of its own.
  const cookie = `runleash-${hash("sha256", stateFolder).slice(0, 8)}`;
  return async (context, next) => {
    const tokens = readTokens(stateFolder);
    if (await isToken(context.req.query("token"), tokens.dashboard)) {
      setCookie(context, cookie, tokens.dashboard, {
        httpOnly: true,
        sameSite: "Lax",
        maxAge: SIGNED_IN_FOR / SECOND,
      });
      return context.redirect("/", 303);
    }
    if (await isToken(getCookie(context, cookie), tokens.dashboard)) return next();
    const isMetrics = context.req.path === "/metrics";
    if (isMetrics && (await isToken(bearerOf(context), tokens.metrics))) return next();
    throw new HTTPException(401, {
      message: isMetrics
        ? "Send the metrics_token from `runleash dashboard --json` as a Bearer token."
        : "Type `runleash dashboard` in the project's folder, and open the link that it prints.",
    });
  };
}

function bearerOf({ req }: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(req.header("authorization") ?? "")?.[1];
}

async function isToken(given: string | undefined, token: string): Promise<boolean> {
  return given !== undefined && timingSafeEqual(given, token);
}
