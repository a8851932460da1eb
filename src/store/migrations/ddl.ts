/** The column types that the two databases spell differently. */
export interface ColumnTypes {
  /** A primary key that counts up and never reuses a value. */
  serial: string;
  bytes: string;
  /** Takes the place of every `text`, so that both databases sort by bytes. */
  text: string;
}

/** SQL statements, in order. */
export type Ddl = (types: ColumnTypes) => string[];
