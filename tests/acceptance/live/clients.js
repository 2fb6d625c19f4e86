// Follows a queue with @stomp/stompjs, and prints a line of JSON for each thing that happens.
const { Client } = require("@stomp/stompjs");
const SockJS = require("sockjs-client");
const WebSocket = require("ws");

const [url, transport, token] = process.argv.slice(2);
const say = (what) => console.log(JSON.stringify(what));
const client = new Client({
  webSocketFactory: () =>
    transport === "sockjs"
      ? new SockJS(url)
      : new WebSocket(url.replace("http", "ws"), client.stompVersions.protocolVersions()),
  connectHeaders: { Authorization: `Bearer ${token}` },
  heartbeatIncoming: 1000,
  heartbeatOutgoing: 1000,
  reconnectDelay: 0,
  onStompError: (frame) => say({ error: frame.headers.message }),
  onDisconnect: () => say({ receipt: true }),
  onConnect() {
    client.subscribe("/user/queue/notifications", (message) => {
      say({ subject: JSON.parse(message.body).subject });
      client.deactivate();
    });
    // Long enough for the client to give up on a server without heart-beats.
    setTimeout(() => say({ version: client.connectedVersion, connected: client.connected }), 3500);
  },
});
client.activate();
