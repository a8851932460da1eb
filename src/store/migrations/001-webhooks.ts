import type { Ddl } from "./ddl.ts";

export const webhookTables: Ddl = ({ serial }) => [
  "create table webhook_marks (mark text primary key, run text not null, expires_at bigint)",
  "create index webhook_marks_by_expiry on webhook_marks (expires_at) where expires_at is not null",
  `create table webhook_log (
    seq ${serial},
    at bigint not null,
    job text not null,
    reason text not null,
    event text,
    detail text,
    run text
  )`,
  "create index webhook_log_by_reason on webhook_log (job, reason, seq)",
];
