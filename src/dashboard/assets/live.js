// The pages work without this script. It asks before costly actions, and keeps a page up to date.

const main = document.querySelector("main");
const stale = document.querySelector("#stale");
let shown = main.cloneNode(true);

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function fetchMain() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
}

/**
 * Changes only what differs between two versions from the server, so that focus, a selection,
 * a chosen filter and an opened input all survive.
 */
function patch(live, before, after) {
  if (before.isEqualNode(after)) return;
  const isSameFrame =
    before.cloneNode().isEqualNode(after.cloneNode()) && live.nodeType === Node.ELEMENT_NODE;
  if (isSameFrame) patchChildren(live, before, after);
  else live.replaceWith(after.cloneNode(true));
}

function patchChildren(live, before, after) {
  const children = [...live.childNodes];
  after.childNodes.forEach((child, index) => {
    if (children[index] && before.childNodes[index]) patch(children[index], before.childNodes[index], child);
    else live.append(child.cloneNode(true));
  });
  for (const gone of children.slice(after.childNodes.length)) gone.remove();
}

while (shown.dataset.refresh) {
  await new Promise((resolve) => setTimeout(resolve, Number(shown.dataset.refresh)));
  if (document.hidden) continue;
  const latest = await fetchMain().catch(() => undefined);
  stale.hidden = latest !== undefined;
  if (!latest) continue;
  patchChildren(main, shown, latest);
  shown = latest;
}
