import type { PropsWithChildren } from "hono/jsx";
import { version } from "../../package.ts";

const STYLE_SHEETS = ["base", "frame", "outcomes", "figures", "lists", "narrow"];
const TABS = { Overview: "/", Runs: "/runs", Spend: "/spend", Webhooks: "/webhooks" };

interface PageProps {
  title: string;
  tab?: keyof typeof TABS;
  /** In ms: how often the browser fetches the page again. */
  refresh?: number | undefined;
}

export function Page({ title, tab, refresh, children }: PropsWithChildren<PageProps>) {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · runleash</title>
        <link rel="icon" href="/assets/icon.svg" />
        {STYLE_SHEETS.map((name) => (
          <link rel="stylesheet" href={`/assets/${name}.css`} />
        ))}
        <script type="module" src="/assets/live.js" />
      </head>
      <body>
        <a class="skip" href="#content">
          Skip to content
        </a>
        <header class="bar">
          <a class="brand" href="/">
            <img src="/assets/icon.svg" alt="" width="24" height="24" />
            <span>runleash</span>
          </a>
          <nav>
            {Object.entries(TABS).map(([name, href]) => (
              <a href={href} aria-current={name === tab ? "page" : undefined}>
                {name}
              </a>
            ))}
          </nav>
        </header>
        <p id="stale" role="alert" hidden>
          This page can no longer be refreshed. Is the daemon running?
        </p>
        <main id="content" data-refresh={refresh}>
          {children}
        </main>
        <footer>
          runleash {version} · Times are in {Intl.DateTimeFormat().resolvedOptions().timeZone}; budgets run by
          the UTC day.
        </footer>
      </body>
    </html>
  );
}

export function Heading({ title, note, children }: PropsWithChildren<{ title: string; note?: string }>) {
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {note && <p class="soft">{note}</p>}
      </div>
      <div class="actions">{children}</div>
    </header>
  );
}

export function Card({ title, note, children }: PropsWithChildren<{ title: string; note?: string }>) {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {note && <span class="soft">{note}</span>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: PropsWithChildren) {
  return <p class="empty">{children}</p>;
}
