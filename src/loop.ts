import { messageOf } from "./errors.ts";
import type { Log, Service } from "./runtime.ts";
import { SECOND } from "./time.ts";

export interface Loop extends Service {
  /** Works now, or once more as soon as the work under way ends. */
  wake(): void;
  /** Resolves once no work is under way. */
  idle(): Promise<void>;
}

/** Does `work` now and then within `every` ms of each turn, never two turns at once, and outlives its errors. */
export function startLoop(name: string, every: number, log: Log, work: () => Promise<void>): Loop {
  let turn: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let wanted = false;
  let stopped = false;
  let lastError: string | undefined;

  async function takeTurns() {
    while (wanted && !stopped) {
      wanted = false;
      try {
        await work();
        lastError = undefined;
      } catch (error) {
        if (messageOf(error) !== lastError) log.error(`${name}: ${messageOf(error)}`);
        lastError = messageOf(error);
      }
      // SQLite answers without yielding, so a busy loop must make room for sockets and timers.
      if (wanted) await new Promise(setImmediate);
    }
    turn = undefined;
    // On a whole second, so that all loops share one waking of the process.
    if (!stopped) timer = setTimeout(wake, every - (Date.now() % Math.min(every, SECOND)));
  }

  function wake() {
    wanted = true;
    clearTimeout(timer);
    turn ??= Promise.resolve().then(takeTurns);
  }

  wake();
  return {
    wake,
    idle: async () => turn,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await turn;
    },
  };
}
