import { messageOf } from "../errors.ts";
import type { Log, Service } from "../runtime.ts";

/** Stops its services in the reverse of the order they were added, and carries on past one that fails. */
export class Services implements Service {
  private readonly started: Service[] = [];

  constructor(private readonly log: Log) {}

  add<Started extends Service>(service: Started): Started {
    this.started.push(service);
    return service;
  }

  async stop(): Promise<void> {
    for (const service of this.started.splice(0).reverse()) {
      await service.stop().catch((error) => this.log.error(`while stopping: ${messageOf(error)}`));
    }
  }
}
