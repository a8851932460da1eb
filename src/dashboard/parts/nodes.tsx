import type { NodeView } from "../../cluster/roster.ts";
import { Card } from "./page.tsx";
import { Table } from "./table.tsx";
import { Badge, Relative } from "./widgets.tsx";

const TONES = { running: "good", silent: "bad", stopped: "quiet" } as const;

export function Nodes({ nodes }: { nodes: NodeView[] }) {
  return (
    <Card title="Nodes">
      <Table
        rows={nodes}
        columns={[
          { title: "Node", kind: "wide", cell: ({ name, here }) => (here ? `${name} (this one)` : name) },
          { title: "State", cell: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge> },
          { title: "Last heard", cell: ({ heard_at }) => (heard_at ? <Relative at={heard_at} /> : "–") },
          {
            title: "Jobs",
            cell: ({ differs }) => (differs.length > 0 ? `differ: ${differs.join(", ")}` : "as here"),
          },
          { title: "Running", kind: "number", cell: (node) => `${node.running} of ${node.concurrency}` },
        ]}
      />
    </Card>
  );
}
