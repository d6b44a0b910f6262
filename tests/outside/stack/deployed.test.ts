import assert from "node:assert/strict";
import { after, test } from "node:test";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { IAM } from "@aws-sdk/client-iam";
import { SNS } from "@aws-sdk/client-sns";
import { agent } from "../harness/agents/agent.ts";
import { officialClients, typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout, mailMentioning, OWNER } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { answerByMail, askAndAnswer } from "../harness/journey.ts";
import { followButton, statusShown } from "../harness/person.ts";
import { deploy } from "../harness/stack/deploy.ts";
import { loggedLines } from "../harness/stack/logs.ts";
import { startMinistack } from "../harness/stack/ministack.ts";
import { actingAs } from "../harness/stack/roles.ts";
import { MOBILE } from "../harness/texts.ts";

const aws = await startMinistack();
const stack = await deploy(aws, [], { asCi: true });
const browser = await launchBrowser(stack.routes);
after(async () => {
  await Promise.all([browser.close(), stack.stop()]);
  await aws.stop();
});

const { LogGroupName, TableName } = stack.outputs;
const { ask, cancel, list, wait } = agent(typescriptClient, stack);
const itemKey = (pk: string, sk = "QUESTION") => ({ pk: { S: pk }, sk: { S: sk } });

for (const [name, client] of Object.entries(officialClients)) {
  test(`${name} asks, and gets the choice that the person confirms from the mail`, async () => {
    await askAndAnswer(stack, client, await newPhone(browser));
  });
}

test("`run` runs its command once the person approves, and `admin export` has the record", async () => {
  const running = stack.askback("run", "--", "echo", "released");
  await answerByMail(await newPhone(browser), await mailMentioning(stack, "echo released"), "Yes");
  assert.partialDeepStrictEqual(await running, { code: 0, stdout: "released\n" });

  // Until the first sweep, the table does not know its owner.
  const whose = [`--table=${TableName}`, `--email=${OWNER}`];
  const { code, stdout, stderr } = await stack.askback("admin", "export", ...whose);
  assert.equal(code, 0, stderr);
  assert.partialDeepStrictEqual(
    JSON.parse(stdout.split("\n").find((line) => line.includes("echo released")) ?? "{}"),
    { type: "question", choice: "Yes", answered_by: OWNER, deliveries: [{ channel: "email" }] },
  );
  assert.doesNotMatch(stdout, /\.on\.aws/);
});

test("`doctor` checks the server and the account", async () => {
  const { stdout } = await stack.askback("doctor", "--stack=askback");
  for (const check of ["server", "key", "question", "concurrency"]) {
    assert.match(stdout, new RegExp(`^ok +${check} `, "m"));
  }
  assert.match(stdout, /^warn +sender +mail from owner@example\.com fails DMARC/m);
  assert.match(stdout, /^warn +bounces /m);
  assert.match(stdout, /^(ok|warn) +ses /m);
  // It calls a loopback stand-in, and rightly finds that the metadata names the Function URL.
  assert.match(stdout, /^FAIL +oauth +the metadata names .*\.on\.aws/m);
});

test("under a boundary the stack needs no configuration set, which an older role may not create", async () => {
  const cloudFormation = new CloudFormation(aws.clientConfig);
  const { StackResources = [] } = await cloudFormation.describeStackResources({
    StackName: "askback",
  });
  const fromSes = StackResources.filter((it) => it.ResourceType?.startsWith("AWS::SES::"));
  assert.deepEqual(
    fromSes.map((it) => it.LogicalResourceId),
    ["SenderIdentity"],
  );
});

test("a client on another site is served with its credential, and told to sign in without", async () => {
  const call = (headers: Record<string, string>) =>
    fetch(stack.mcpUrl, {
      method: "POST",
      headers: {
        origin: "https://client.example",
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
    });
  const replies = [await call({ authorization: `Bearer ${stack.key}` }), await call({})];
  assert.deepEqual(
    replies.map((it) => [it.status, it.headers.get("access-control-allow-origin")]),
    [
      [200, "*"],
      [401, "*"],
    ],
  );
});

test("the mcp role allows repeating, listing and cancelling", async () => {
  const asked = { question: "Restart the queue?", wait_seconds: 0 };
  const { id } = await ask(asked);
  assert.partialDeepStrictEqual(await ask(asked), { id, duplicate: true });

  for (const filter of [{}, { scope: "account" }, { status: "pending" }]) {
    await eventually(`the question under ${JSON.stringify(filter)}`, async () =>
      (await list(filter)).find((question) => question.id === id),
    );
  }
  assert.equal((await cancel(id, "It came back by itself")).status, "cancelled");
  assert.notEqual((await ask(asked)).id, id);
});

const PERSONS_OWN = ["PERSON", "EMAIL", "CONNECTIONS", "KEY", "CONSENT", "CODE", "SIGNIN"];
const CONTACTS = ["PHONE", "TELEGRAM"];
const REPLIES = ["REPLY", "INBOUND"];
const MAKERS_OWN = ["PROJECTS", "WEBHOOKS"];
const FORBIDDEN = {
  mcp: {
    write: [...PERSONS_OWN, ...CONTACTS, ...REPLIES, ...MAKERS_OWN, "THROTTLE", "ERASURE"],
    read: ["CODE", "SIGNIN", ...CONTACTS, ...REPLIES, "WEBHOOKS", "EVENT"],
  },
  answer: {
    write: ["TOKEN", "GRANT", "CLIENT", "HOLD", "REPLY"],
    read: ["TOKEN", "KEY"],
  },
  notifier: {
    write: [...PERSONS_OWN, ...CONTACTS, ...MAKERS_OWN, "INBOUND", "TOKEN"],
    read: ["CODE", "SIGNIN", "TOKEN", "KEY", "REPLY", ...MAKERS_OWN, "REPORT"],
  },
  sweeper: {
    write: ["PERSON", "EMAIL", "CONSENT", "CODE", "SIGNIN", "TOKEN", ...CONTACTS, ...REPLIES],
    read: ["CODE", "SIGNIN", "TOKEN", ...CONTACTS, ...REPLIES],
  },
};

for (const [name, { write, read }] of Object.entries(FORBIDDEN)) {
  test(`the ${name} role cannot scan, write ${write.join(" ")} or read ${read.join(" ")}`, async () => {
    const table = new DynamoDB(await actingAs(aws, name));
    const denied = { name: "AccessDeniedException" };
    const allowed = { Put: { TableName, Item: itemKey("QUESTION#none", name) } };

    await table.transactWriteItems({ TransactItems: [allowed] });
    await assert.rejects(table.scan({ TableName }), denied);
    for (const prefix of write) {
      const Key = itemKey(`${prefix}#none`);
      const TransactItems = [allowed, { Put: { TableName, Item: Key } }];
      await assert.rejects(table.putItem({ TableName, Item: Key }), denied, prefix);
      await assert.rejects(table.updateItem({ TableName, Key }), denied, prefix);
      await assert.rejects(table.deleteItem({ TableName, Key }), denied, prefix);
      await assert.rejects(table.transactWriteItems({ TransactItems }), denied, prefix);
    }
    for (const prefix of read) {
      const Key = itemKey(`${prefix}#none`);
      const query = {
        KeyConditionExpression: "pk = :pk",
        ExpressionAttributeValues: { ":pk": Key.pk },
      };
      await assert.rejects(table.getItem({ TableName, Key }), denied, prefix);
      await assert.rejects(table.query({ TableName, ...query }), denied, prefix);
    }
  });
}

test("the mcp role cannot list a webhook's posts, or update a report", async () => {
  const table = new DynamoDB(await actingAs(aws, "mcp"));
  const denied = { name: "AccessDeniedException" };
  const posts = {
    IndexName: "by_source",
    KeyConditionExpression: "source_pk = :pk",
    ExpressionAttributeValues: { ":pk": { S: "POSTS#none" } },
  };
  await assert.rejects(table.query({ TableName, ...posts }), denied);
  await assert.rejects(table.updateItem({ TableName, Key: itemKey("REPORT#none") }), denied);
});

test("the deploy role cannot read another stack, free a role of its boundary or change its own", async () => {
  const { Roles = [] } = await new IAM(aws.clientConfig).listRoles();
  const named = (part: string) => Roles.find((it) => it.RoleName?.includes(part))?.RoleName;
  const config = await actingAs(aws, "deploy");
  const [stacks, iam] = [new CloudFormation(config), new IAM(config)];
  const denied = /not authorized/;

  await stacks.describeStacks({ StackName: "askback" });
  await assert.rejects(stacks.describeStacks({ StackName: "deploy-askback" }), denied);
  await assert.rejects(iam.deleteRolePermissionsBoundary({ RoleName: named("McpRole") }), denied);
  const own = { RoleName: named("DeployRole"), PolicyName: "deploy" };
  await assert.rejects(iam.deleteRolePolicy(own), denied);
});

test("with SMS off, no role may text", async () => {
  for (const name of Object.keys(FORBIDDEN)) {
    const text = new SNS(await actingAs(aws, name)).publish({ PhoneNumber: MOBILE, Message: name });
    await assert.rejects(text, { name: "AuthorizationErrorException" }, name);
  }
});

test("the scheduled sweeper expires a question that nobody reads", async () => {
  const question = "Renew the domain?";
  const { id } = await ask({ question, expires_in_minutes: 1, wait_seconds: 0 });

  // Read from the table, because a read through the product would expire the question itself.
  const table = new DynamoDB(aws.clientConfig);
  const stored = await eventually("the sweeper", async () => {
    const { Item } = await table.getItem({ TableName, Key: itemKey(`QUESTION#${id}`) });
    assert.ok(Item?.status?.S);
    return Item.status.S === "pending" ? undefined : Item.status.S;
  });
  assert.equal(stored, "expired");

  assert.equal((await wait(id)).status, "expired");
  const phone = await newPhone(browser);
  await followButton(phone, await mailAbout(stack, question), "Yes");
  assert.equal(await statusShown(phone), "expired");
});

// A role that lacks a permission for tidying up would pass every test above, and only log it.
test("no function logged a fault during those journeys", async () => {
  const lines = await loggedLines(aws, LogGroupName);
  assert.deepEqual(
    lines.filter(({ level }) => level !== "INFO"),
    [],
  );
});
