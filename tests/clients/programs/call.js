// Makes the call that its argument describes, and prints the outcome.
import { Client } from "tidings-client";

const { options, name, args } = JSON.parse(process.argv[2]);
try {
  let result = await new Client(options)[name](...args);
  if (result?.[Symbol.asyncIterator]) {
    const results = [];
    for await (const each of result) results.push(each);
    result = results;
  }
  console.log(JSON.stringify({ result: result ?? null }));
} catch (error) {
  console.log(JSON.stringify({ error: { ...error, name: error.name, message: error.message } }));
}
