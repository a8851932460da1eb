import type { Ddl } from "./ddl.ts";

export const clusterTables: Ddl = () => [
  "create table leases (owner text primary key, renewed_at bigint not null, expires_at bigint not null)",
  "create table nodes (id text primary key, owner text, profile text not null)",
  `create table job_versions (
    job text not null,
    fingerprint text not null,
    node text not null,
    primary key (job, fingerprint, node)
  )`,
];
