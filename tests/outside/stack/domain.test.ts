// One stack, walked in order: with no domain, with one, with a hosted zone too, and with none again.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, test } from "node:test";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { IAM } from "@aws-sdk/client-iam";
import { agent } from "../harness/agents/agent.ts";
import { typescriptClient } from "../harness/agents/clients.ts";
import { oauthApp } from "../harness/agents/oauth-app.ts";
import { typescriptClientWith } from "../harness/agents/oauth-clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { type Deployment, mailAbout, mailMentioning, OWNER } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { answerByMail, askAndAnswer } from "../harness/journey.ts";
import { authorizationUrl, register, send, statusWith } from "../harness/oauth.ts";
import {
  addAuthenticator,
  addPasskey,
  passkeyButton,
  signInWithPasskey,
} from "../harness/passkeys.ts";
import { binary } from "../harness/paths.ts";
import { press } from "../harness/person.ts";
import { attempt } from "../harness/programs.ts";
import { post, shown } from "../harness/settings.ts";
import { allowing, askForCode, signIn } from "../harness/sign-in.ts";
import { deploy, deployArchive } from "../harness/stack/deploy.ts";
import {
  aliasRecords,
  createZone,
  DOMAIN,
  distributions,
  domainOnLoopback,
  HOME,
  NAMES,
  requestCertificate,
} from "../harness/stack/domain.ts";
import { loggedLines } from "../harness/stack/logs.ts";
import { startMinistack } from "../harness/stack/ministack.ts";
import { outputsOnceSettled } from "../harness/stack/outputs.ts";

const aws = await startMinistack();
const [stack, domain, certificate] = await Promise.all([
  deploy(aws),
  domainOnLoopback(aws),
  requestCertificate(aws, NAMES),
]);
const browser = await launchBrowser({ ...stack.routes, ...domain.routes });
after(async () => {
  await browser.close();
  await Promise.all([stack.stop(), domain.stop()]);
  await aws.stop();
});

const StackName = "askback";
const cloudFormation = new CloudFormation(aws.clientConfig);
const { LogGroupName, TableName } = stack.outputs;
const old = stack.named;
const moved: Deployment = {
  ...old,
  webUrl: `https://${DOMAIN}`,
  mcpUrl: `https://mcp.${DOMAIN}/mcp`,
  fetch: await domain.fetchFrom(HOME),
};
const { ask, wait } = agent(typescriptClient, stack);

const phone = await newPhone(browser);
await addAuthenticator(phone);
const oldApp = await oauthApp("From before", allowing(await newPhone(browser), stack));
const oldToken = () => oldApp.saved.tokens?.access_token ?? "";

async function asked(question: string) {
  const { id } = await ask({ question, options: ["Pay", "Wait"], wait_seconds: 0 });
  return { id, mail: await mailAbout(stack, question) };
}
const waiting = await asked("Pay the invoice from before the domain?");

async function payWithPasskey({ id, mail }: typeof waiting, at: Deployment) {
  await answerByMail(phone, mail, "Pay");
  assert.equal(new URL(phone.url()).origin, at.webUrl);
  await press(passkeyButton(phone));
  assert.partialDeepStrictEqual(await wait(id), { choice: "Pay", passkey: true });
}

async function resources() {
  const { StackResources = [] } = await cloudFormation.describeStackResources({ StackName });
  return StackResources.map((it) => it.LogicalResourceId ?? "");
}

/** Quicker than `sam deploy`, which would pack the functions again. */
async function changeParameters(values: Record<string, string>) {
  const { Stacks } = await cloudFormation.describeStacks({ StackName });
  await cloudFormation.updateStack({
    StackName,
    UsePreviousTemplate: true,
    Capabilities: ["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
    Parameters: Stacks?.[0]?.Parameters?.map(({ ParameterKey = "" }) =>
      ParameterKey in values
        ? { ParameterKey, ParameterValue: values[ParameterKey] }
        : { ParameterKey, UsePreviousValue: true },
    ),
  });
  return outputsOnceSettled(aws, StackName);
}

async function doctor(): Promise<string> {
  const { stdout } = await attempt(binary("askback"), ["doctor", `--stack=${StackName}`], {
    ...domain.environment,
    ASKBACK_URL: moved.mcpUrl,
    // With a real key it would wait to see whether its question bounces.
    ASKBACK_KEY: stack.key.replace(/.{8}$/, "AAAAAAAA"),
    AWS_ENDPOINT_URL: aws.endpoint,
  });
  return stdout;
}

const items = async () => (await new DynamoDB(aws.clientConfig).scan({ TableName })).Items ?? [];

/** What a rate limit has counted against each address. */
async function counted(limit: string, addresses: string[]): Promise<number[]> {
  const counters = (await items()).filter(({ sk }) => sk?.S?.startsWith(`${limit}#`));
  return addresses.map((address) => {
    const digest = createHash("sha256").update(address).digest("base64url");
    const own = counters.filter(({ pk }) => pk?.S?.endsWith(`#${digest}`));
    return own.reduce((sum, { used }) => sum + Number(used?.N), 0);
  });
}

const withoutADomain = await resources();
let records: string[][] = [];

test("with no domain, a client connects, and a passkey is added and approves", async () => {
  await agent(typescriptClientWith(oldApp), old).list();
  await phone.goto(old.webUrl);
  await signIn(phone, old);
  await addPasskey(phone, old.webUrl, "Old passkey");
  await post(phone, "/settings/passkeys/decisions");
  await mailMentioning(old, "“Old passkey” was added");
  await payWithPasskey(await asked("Pay at the first address?"), old);
});

test("the deploy role adds a domain, and the outputs say which records to make", async () => {
  const parameters = [`DomainName=${DOMAIN}`, `CertificateArn=${certificate}`, "TrackBounces=true"];
  await deployArchive(aws, parameters, { asCi: true });
  const iam = new IAM(aws.clientConfig);
  const role = (await iam.listRoles()).Roles?.find((it) => it.RoleName?.includes("DeployRole"));
  const { PolicyNames } = await iam.listRolePolicies({ RoleName: role?.RoleName });
  assert.deepEqual(PolicyNames?.sort(), ["deploy", "domain"]);

  const gained = new Set(await resources()).symmetricDifference(new Set(withoutADomain));
  assert.deepEqual(gained, new Set(["OriginSecret", "WebDomain", "McpDomain"]));
  const outputs = await outputsOnceSettled(aws, StackName);
  assert.partialDeepStrictEqual(outputs, {
    WebUrl: `${moved.webUrl}/`,
    McpUrl: moved.mcpUrl,
    WebFunctionUrl: stack.outputs.WebUrl,
    McpFunctionUrl: stack.outputs.McpUrl,
    TableName,
  });

  const listed = outputs.DnsRecords?.split(", ").map((it) => it.split(" CNAME ")) ?? [];
  const origins = [old.webUrl, old.mcpUrl].map((url) => new URL(url).host);
  assert.deepEqual(
    new Set(await distributions(aws)),
    new Set(listed.map(([name, target], side) => ({ name, target, origin: origins[side] }))),
  );
  records = listed;
});

test("`doctor` names the records until they are made, and the passkeys left behind", async () => {
  const before = await doctor();
  assert.match(before, /^FAIL +records /m);
  for (const [name = "", target = ""] of records) {
    assert.ok(before.includes(`${name} CNAME ${target}`), before);
    domain.addRecord(name, target);
  }
  await eventually("a sweep, which stores the new addresses", async () =>
    (await items()).find((it) => it.pk?.S === "STACK" && JSON.stringify(it).includes(DOMAIN)),
  );

  const report = await doctor();
  assert.match(report, /^ok +oauth +clients can sign in at https:\/\/mcp\.ask\.example\.com\/mcp/m);
  assert.match(report, /^ok +certificate +it covers ask\.example\.com and mcp\.ask\./m);
  assert.match(report, /^ok +records /m);
  assert.match(report, /^warn +passkeys +some were once made at .*\.on\.aws, and do not work at/m);
});

// It is started early, so that its 45 s pass during the other tests.
let held: Promise<Response> | undefined;

test("the old key works at both addresses, and the old token at its own", async () => {
  const { id } = await asked("Pay, though nobody answers?");
  const headers = { authorization: `Bearer ${old.key}` };
  held = send(moved, `/v1/questions/${id}?wait_seconds=45`, { headers });
  await eventually("its hold", async () => (await items()).find((it) => it.kind?.S === "hold"));
  assert.deepEqual([await statusWith(old, old.key), await statusWith(moved, old.key)], [200, 200]);
  assert.equal(await statusWith(old, oldToken()), 200);
  assert.equal(await statusWith(moved, oldToken()), 401);
});

test("the link that was already sent answers, with the passkey made there", async () => {
  await payWithPasskey(waiting, old);
});

test("new mail leads to the domain, which leads to the passkey's address, and it moves", async () => {
  const question = await asked("Pay at the domain?");
  assert.doesNotMatch(question.mail.text + question.mail.html, /on\.aws/);
  await answerByMail(phone, question.mail, "Pay");
  assert.equal(await phone.locator("#elsewhere a").innerText(), old.webUrl);

  await phone.context().clearCookies();
  await phone.goto(`${old.webUrl}/settings/passkeys`);
  await signInWithPasskey(phone);
  await press(phone.getByRole("button", { name: "Get a link to add one there" }));
  await press(phone.getByRole("link", { name: "Add a passkey there" }));
  await press(phone.getByRole("button"));
  assert.equal(phone.url(), `${moved.webUrl}/settings/passkeys`);
  await addPasskey(phone, moved.webUrl, "New passkey");
  await mailMentioning(moved, "“New passkey” was added");
  await payWithPasskey(question, moved);

  await phone.goto(`${moved.webUrl}/settings/passkeys`);
  const oldPasskey = phone.locator(".passkey", { hasText: "Old passkey" });
  await press(oldPasskey.getByRole("button", { name: "Remove" }));
  await mailMentioning(moved, "“Old passkey” was removed");
});

test("`admin reset-factors` removes the passkeys, and is announced", async () => {
  const whose = [`--table=${TableName}`, `--email=${OWNER}`];
  const { code, stderr } = await stack.askback("admin", "reset-factors", ...whose);
  assert.equal(code, 0, stderr);
  assert.equal((await mailMentioning(moved, "has removed your passkeys")).to, OWNER);

  await phone.goto(`${moved.webUrl}/settings/passkeys`);
  await signIn(phone, moved);
  assert.doesNotMatch(await shown(phone), /New passkey/);
  assert.equal(await phone.locator("#add").count(), 1);
});

test("the connect page, the metadata and a whole OAuth sign-in use the domain", async () => {
  const laptop = await newPhone(browser);
  const hosts = new Set<string>();
  laptop.on("request", (request) => hosts.add(new URL(request.url()).hostname));
  const { origin } = new URL(moved.mcpUrl);
  await laptop.goto(origin);
  assert.equal(await laptop.locator("#mcp-url").innerText(), moved.mcpUrl);
  assert.doesNotMatch(await laptop.content(), /on\.aws/);

  const metadata = await (await send(moved, "/.well-known/oauth-authorization-server")).text();
  assert.equal(JSON.parse(metadata).issuer, origin);
  assert.doesNotMatch(metadata, /on\.aws/);

  const app = await oauthApp("At the domain", allowing(laptop, moved));
  await askAndAnswer({ ...moved, key: "" }, typescriptClientWith(app), laptop, "OAuth");
  assert.deepEqual(hosts, new Set([...NAMES, "127.0.0.1"]));
});

const CALLBACK = "http://127.0.0.1/callback";

test("a client of the old address can still sign in anew", async () => {
  const app = await oauthApp("At the old address", allowing(await newPhone(browser), moved));
  await agent(typescriptClientWith(app), old).list();
  assert.equal(await statusWith(old, app.saved.tokens?.access_token ?? ""), 200);
});

test("visitors of the domain are counted apart, and an IPv6 network as one", async () => {
  for (const address of ["192.0.2.1", "192.0.2.2", "192.0.2.2", "2001:db8::1", "2001:db8::2"]) {
    await register({ ...moved, fetch: await domain.fetchFrom(address) }, "Visitor", CALLBACK);
  }
  const networks = ["192.0.2.1", "192.0.2.2", "2001:db8::"];
  assert.deepEqual(await counted("REGISTRATIONS", networks), [1, 2, 2]);
});

const FORGED_ADDRESS = "203.0.113.9";
const FORGED = {
  forwarded: `host=forged.example;for=${FORGED_ADDRESS}`,
  "x-forwarded-host": "forged.example",
  "x-forwarded-for": FORGED_ADDRESS,
  "x-askback-function-host": "forged.example",
  "x-askback-origin-secret": "x".repeat(32),
  "cloudfront-viewer-address": `${FORGED_ADDRESS}:4711`,
};

for (const [name, at, address] of [
  ["a Function URL", old, "127.0.0.1"],
  ["the domain", moved, HOME],
] as const) {
  test(`forged headers sent to ${name} reach no link and no rate limit`, async () => {
    const counts = async () => [
      ...(await counted("AUTHORIZATIONS", [address, FORGED_ADDRESS])),
      ...(await counted("CODES_FROM", [address, FORGED_ADDRESS])),
    ];
    const [authorizations = 0, , codes = 0] = await counts();
    const forger = await newPhone(browser, { extraHTTPHeaders: FORGED });
    await forger.goto(new URL("/", at.mcpUrl).href);
    assert.equal(await forger.locator("#mcp-url").innerText(), at.mcpUrl);

    const reply = await send(at, "/.well-known/oauth-protected-resource/mcp", { headers: FORGED });
    assert.partialDeepStrictEqual(await reply.json(), { resource: at.mcpUrl });
    await forger.goto(authorizationUrl(at, await register(at, "Forger", CALLBACK), CALLBACK));
    assert.equal(new URL(forger.url()).origin, moved.webUrl);

    await forger.goto(at.webUrl);
    const mail = await askForCode(forger, at, OWNER);
    assert.doesNotMatch(JSON.stringify([mail, await forger.content(), await items()]), /forged\./);
    assert.deepEqual(await counts(), [authorizations + 1, 0, codes + 1, 0]);
  });
}

test("with a hosted zone the records are made, and `doctor` finds a name with no certificate", async () => {
  const [HostedZoneId, CertificateArn] = await Promise.all([
    createZone(aws),
    requestCertificate(aws, ["*.example.com"]),
  ]);
  await changeParameters({ HostedZoneId, CertificateArn });
  const [made, report] = await Promise.all([aliasRecords(aws, HostedZoneId), doctor()]);
  assert.deepEqual(
    new Set(made),
    new Set(records.flatMap(([name, to]) => [`${name}. A ${to}.`, `${name}. AAAA ${to}.`])),
  );
  assert.match(report, /^ok +records /m);
  assert.match(report, /^FAIL +certificate +it does not cover mcp\.ask\.example\.com/m);
});

test("a call through the domain waits to its end", async () => {
  assert.partialDeepStrictEqual(await (await held)?.json(), { status: "pending" });
});

test("without the domain, the stack is as it was, and `doctor` warns of its passkeys", async () => {
  const outputs = await changeParameters({ DomainName: "", CertificateArn: "", HostedZoneId: "" });
  assert.deepEqual(outputs, stack.outputs);
  assert.deepEqual(new Set(await resources()), new Set(withoutADomain));
  assert.ok((await asked("Pay after the domain?")).mail.text.includes(old.webUrl));

  const report = await doctor();
  assert.match(
    report,
    /^warn +passkeys +some were once made at https:\/\/ask\..* no longer serves/m,
  );
  assert.doesNotMatch(report, /^\w+ +(certificate|records) /m);
});

test("no function logged a fault", async () => {
  const lines = await loggedLines(aws, LogGroupName);
  assert.deepEqual(
    lines.filter(({ level }) => level !== "INFO"),
    [],
  );
});
