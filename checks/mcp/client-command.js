// The suite starts this once for each scenario. It hands the scenario to the one Reins that as-client.js runs.
const [driver, url] = process.argv.slice(2);
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const reply = await fetch(driver, { method: 'POST', body: JSON.stringify({ url, context }) });
console.log(await reply.text());
process.exitCode = reply.ok ? 0 : 1;
