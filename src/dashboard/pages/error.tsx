import { Page } from "../parts/page.tsx";
import { Prose } from "../parts/widgets.tsx";

const TITLES: Record<number, string> = {
  401: "Sign in",
  403: "Refused",
  404: "Not found",
  409: "That cannot be done",
};

export function ErrorPage({ status, message }: { status: number; message: string }) {
  const title = TITLES[status] ?? "Something went wrong";
  return (
    <Page title={title}>
      <section class="card notice">
        <h1>{title}</h1>
        <Prose text={message} />
      </section>
    </Page>
  );
}
