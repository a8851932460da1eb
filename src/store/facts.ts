import type { Db } from "./db.ts";

/** A typed handle on one small fact. */
export function fact<Value>(key: string) {
  return {
    async read(db: Db): Promise<Value | undefined> {
      const row = await db.selectFrom("facts").select("value").where("key", "=", key).executeTakeFirst();
      return row && JSON.parse(row.value);
    },
    async write(db: Db, content: Value): Promise<void> {
      const value = JSON.stringify(content);
      await db
        .insertInto("facts")
        .values({ key, value })
        .onConflict((conflict) => conflict.column("key").doUpdateSet({ value }))
        .execute();
    },
    async clear(db: Db): Promise<void> {
      await db.deleteFrom("facts").where("key", "=", key).execute();
    },
  };
}
