import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/**
 * Keeps a state for the engine's `http` backend, on loopback. Terraform writes a local state anew after each resource,
 * which makes an apply take the square of its size. It sends a remote one at the end.
 */
export class StateServer {
  state: string = "";
  private readonly path: string = `/${randomUUID()}`;
  private readonly server: Server = createServer((request, response) => {
    const answer = (body: string): void => {
      if (request.url !== this.path) response.writeHead(404).end();
      else if (request.method === "GET") response.end(this.state);
      else {
        this.state = body;
        response.end();
      }
    };
    text(request).then(answer, () => response.destroy());
  });

  static async start(): Promise<StateServer> {
    const started = new StateServer();
    await once(started.server.listen(0, "127.0.0.1"), "listening");
    return started;
  }

  /** A `.tf.json` file that sends the engine here. */
  get settings(): string {
    const address = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${this.path}`;
    return JSON.stringify({ terraform: { backend: { http: { address } } } });
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
