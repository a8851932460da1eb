import type { Ddl } from "./ddl.ts";

export const alertTables: Ddl = ({ serial }) => [
  "create table incidents (subject text primary key, due_at bigint not null, incident text not null)",
  "create table streams (name text primary key, due_at bigint not null, stream text not null)",
  `create table outbox (
    seq ${serial},
    channel text not null,
    subject text not null,
    message text not null,
    created_at bigint not null,
    next_try bigint not null,
    claimed_until bigint not null default 0,
    failures integer not null default 0,
    setback text,
    error text
  )`,
  "create index outbox_by_channel on outbox (channel, seq)",
];
