// Uses the TypeScript test double in the place of a client.
import assert from "node:assert/strict";
import { type Client, TidingsError } from "tidings-client";
import { FakeClient } from "tidings-client/testing";

const fake = new FakeClient();
const client: Client = fake;

const sendOnce = () => client.sendEvent({ type: "a", to: ["u1"] }, { idempotencyKey: "once" });
const event = await sendOnce();
assert.deepEqual(await sendOnce(), event);
const { events } = await client.sendBatch([{ type: "b" }, { type: "c" }]);
const sent = await client.send({ channel: "sms", template: "code" });
assert.deepEqual(fake.outbox, [
  { type: "a", to: ["u1"], ...event },
  { type: "b", ...events[0] },
  { type: "c", ...events[1] },
  { channel: "sms", template: "code", ...sent },
]);

await assert.rejects(client.getRecipient("a b"), /responses\["GET recipients\/a b"\]/);
fake.responses["PUT recipients/a b"] = { id: "a b" };
assert.deepEqual(await client.putRecipient("a b", { name: "Ada" }), { id: "a b" });
assert.deepEqual(fake.calls.at(-1), ["PUT recipients/a b", { name: "Ada" }]);

fake.responses["POST events"] = new TidingsError("Down.", { code: "unavailable" });
await assert.rejects(client.sendEvent({ type: "d" }), { code: "unavailable" });
assert.equal(fake.outbox.length, 4);
