import type { Ddl } from "./ddl.ts";

export const timerTables: Ddl = () => [
  "create table cron_positions (job text primary key, schedule text not null, through bigint not null)",
  `create table watches (
    machine text not null,
    job text not null,
    selection text not null,
    primary key (machine, job)
  )`,
  `create table watched_files (
    machine text not null,
    job text not null,
    path text not null,
    stamp text not null,
    hash text not null,
    hashed_at bigint not null,
    primary key (machine, job, path)
  )`,
];
