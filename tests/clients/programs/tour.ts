// Makes every call of the installed TypeScript client.
import assert from "node:assert/strict";
import { Client, TidingsError } from "tidings-client";

const LATER = "2999-01-01T00:00:00+00:00";
const ODD_ID = "a b?c#d%41+é";
const { URL, TENANT, API_KEY } = process.env;
const client = new Client({ url: URL!, tenant: TENANT!, apiKey: API_KEY! });

async function all<Result>(results: AsyncIterable<Result>) {
  const found: Result[] = [];
  for await (const each of results) found.push(each);
  return found;
}
const ids = (rows: { id: string }[]) => rows.map((row) => row.id).sort();

await client.request("POST", "rules", { key: "all", steps: [{ channel: "in_app" }] });

await client.putRecipient(ODD_ID, { email: "ada@example.com", name: "Ada" });
await client.updateRecipient(ODD_ID, { name: null, data: { plan: "pro" } });
const ada = await client.getRecipient(ODD_ID);
assert.deepEqual([ada.id, ada.name, ada.data], [ODD_ID, "", { plan: "pro" }]);
assert.deepEqual(await all(client.listRecipients({ email: "ada@example.com" })), [ada]);
assert.equal((await client.createRecipientToken(ODD_ID)).expires_in, 3600);

assert.deepEqual(await client.subscribe("ops", [ODD_ID, { id: "u2" }, { id: "u3" }]), { added: 3 });
assert.deepEqual(await client.unsubscribe("ops", ["u2"]), { removed: 1 });
assert.deepEqual(ids(await all(client.listSubscribers("ops", { limit: 1 }))), [ODD_ID, "u3"]);
assert.deepEqual(await all(client.listTopics()), [await client.getTopic("ops")]);
await client.deleteTopic("ops");
assert.deepEqual(await all(client.listTopics()), []);

const event = { type: "later", to: [ODD_ID], send_at: LATER };
const first = await client.sendEvent(event, { idempotencyKey: "once" });
assert.deepEqual(await client.sendEvent(event, { idempotencyKey: "once" }), first);
await client.request("POST", `events/${first.id}/process`);
assert.deepEqual((await client.getEvent(first.id)).rules, ["all"]);
const [delivery] = await all(client.listDeliveries({ event: first.id }));
assert.equal(delivery.recipient, ODD_ID);
assert.equal((await client.cancelEvent(first.id)).cancelled, 1);

const batch = await client.sendBatch([1, 2, 3].map((n) => ({ type: "counted", data: { n } })));
const listed = await all(client.listEvents({ type: "counted", until: LATER, limit: 2 }));
assert.deepEqual(ids(listed), ids(batch.events));

await client.send({
  channel: "email",
  to: [{ email: "bo@example.com" }],
  from: "Billing <billing@acme.example>",
  content: { subject: "Your receipt", text: "Thank you." },
  attachments: [{ filename: "receipt.pdf", content: btoa("%PDF\xff") }],
});

await client.deleteRecipient(ODD_ID);
const isInvalid = (error: unknown) => error instanceof TidingsError && error.code === "invalid";
// @ts-expect-error The types refuse a misspelt field, as the server does.
await assert.rejects(client.sendEvent({ type: "a", to: [{ emial: "a@example.com" }] }), isInvalid);
// @ts-expect-error The same goes for a filter.
await assert.rejects(all(client.listEvents({ kind: "counted" })), isInvalid);
