// A minimal STOMP client that follows one queue. It reconnects until it is stopped.
const HEART_BEAT_MS = 10000;
const MAX_RETRY_DELAY_MS = 15000;

export class Socket {
  #socket;
  #timer;
  #failures = 0;
  #stopped = false;

  // `owner` has token(renew), opened(), received(message) and closed().
  constructor(url, owner) {
    this.url = url;
    this.owner = owner;
    this.#open();
  }

  stop() {
    this.#stopped = true;
    this.#disconnect();
  }

  async #open(renew) {
    const token = await this.owner.token(renew).catch(() => null);
    if (this.#stopped) return;
    if (!token) return this.#retry(renew);
    this.#socket = new WebSocket(this.url, "v12.stomp");
    this.#socket.onopen = () =>
      this.#send("CONNECT", "accept-version:1.2", `heart-beat:0,${HEART_BEAT_MS}`, `Authorization:Bearer ${token}`);
    this.#socket.onmessage = (event) => this.#receive(event.data);
    this.#socket.onclose = () => this.#retry(false);
    this.#resetTimeout();
  }

  #send(...lines) {
    this.#socket.send(`${lines.join("\n")}\n\n\0`);
  }

  // The server sends each frame as one message.
  #receive(frame) {
    this.#resetTimeout();
    const command = frame.slice(0, frame.indexOf("\n"));
    const body = frame.slice(frame.indexOf("\n\n") + 2, -1);
    if (command === "CONNECTED") {
      this.#failures = 0;
      this.#send("SUBSCRIBE", "id:0", "destination:/user/queue/notifications");
      this.owner.opened();
    } else if (command === "MESSAGE") {
      this.owner.received(JSON.parse(body));
    } else if (command === "ERROR") {
      if (this.#failures) console.warn(`tidings-inbox: ${body}`);
      this.#retry(true);
    }
  }

  #resetTimeout() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(false), 3 * HEART_BEAT_MS);
  }

  #retry(renewToken) {
    this.#disconnect();
    this.owner.closed();
    // Jittered, so that the clients of a restarted server do not all return at once.
    const wait = Math.min(500 * 2 ** this.#failures++, MAX_RETRY_DELAY_MS) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#open(renewToken), wait);
  }

  #disconnect() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
