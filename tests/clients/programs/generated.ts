// Sends events and pages their list with the types that openapi-typescript generates.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

const EVENTS = "/api/v1/tenants/{slug}/events";
const headers = { Authorization: `Bearer ${process.env.API_KEY}` };
const client = createClient<paths>({ baseUrl: process.env.URL, headers });
const path = { slug: process.env.TENANT! };

const sent: string[] = [];
for (const n of [1, 2, 3]) {
  const to = [{ id: "u1", email: "ada@example.com" }, { topic: "ops" }, { members: true } as const];
  const body = { type: "counted", data: { n }, to };
  const { data, error } = await client.POST(EVENTS, { params: { path }, body });
  assert(data, error?.detail);
  sent.push(data.id);
}

const listed: string[] = [];
const query: { limit: number; cursor?: string } = { limit: 2 };
do {
  const { data } = await client.GET(EVENTS, { params: { path, query } });
  listed.push(...data!.results.map((event) => event.id));
  query.cursor = data!.next ? new URL(data!.next).searchParams.get("cursor")! : undefined;
} while (query.cursor);
assert.deepEqual(listed.sort(), sent.sort());
