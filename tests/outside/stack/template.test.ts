import assert from "node:assert/strict";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { OWNER } from "../harness/deployment.ts";
import { inRepository, pythonScript, pythonTool, scratchFolder } from "../harness/paths.ts";
import { run } from "../harness/programs.ts";
import { startMinistack } from "../harness/stack/ministack.ts";
import { readTemplate } from "../harness/stack/templates.ts";

const { Globals, Parameters, Resources } = readTemplate("template.yaml").toJS();

const translate = [pythonScript("translate_template.py"), inRepository("template.yaml")];
const translated = await run(pythonTool("sam", "python"), translate);

test("the translated template and the nested ones lint clean", async () => {
  const path = join(scratchFolder(), "translated.json");
  writeFileSync(path, translated);
  const templates = [path, ...globSync(inRepository("infra/*.yaml"))];
  assert.equal(await run(pythonTool("sam", "cfn-lint"), templates), "");
});

/** Every package that the AWS SDK is compiled from, with its features, when one function is built. */
async function sdkPackages(name: string): Promise<Set<string>> {
  const manifest = `--manifest-path=${inRepository(`functions/${name}/Cargo.toml`)}`;
  const flags = "tree --frozen --edges=normal,build --prefix=depth".split(" ");
  const tree = await run("cargo", [...flags, manifest, "--format= {p} {f}"]);
  // Cargo prints what a package needs only once, and marks its later lines with (*).
  const needs = new Map<string, string[]>();
  const path: string[] = [];
  for (const line of tree.trim().split("\n")) {
    const [, depth = "", name = ""] = line.match(/^(\d+) (.*?)(?: \(\*\))?$/) ?? [];
    path.splice(Number(depth), path.length, name);
    needs.set(name, needs.get(name) ?? []);
    needs.get(path.at(-2) ?? "")?.push(name);
  }
  const packages = new Set(needs.keys().filter((it) => it.startsWith("aws-")));
  for (const known of packages) for (const needed of needs.get(known) ?? []) packages.add(needed);
  return packages;
}

// A package with other features is compiled again, and so is all that depends on it.
test("`sam build` compiles the AWS SDK once for all four functions", async () => {
  const all = await sdkPackages("answer");
  assert.ok([...all].some((it) => it.startsWith("aws-sdk-dynamodb ")));
  assert.ok([...all].some((it) => it.startsWith("tokio ")));
  for (const name of ["mcp", "notifier", "sweeper"]) {
    assert.deepEqual((await sdkPackages(name)).difference(all), new Set(), name);
  }
});

test("`sam build` gives each function the binary that the archive gives it", () => {
  for (const name of ["Mcp", "Answer", "Notifier", "Sweeper"]) {
    assert.partialDeepStrictEqual(Resources[`${name}Function`], {
      Metadata: { BuildProperties: { Binary: `askback-${name.toLowerCase()}` } },
      Properties: { CodeUri: `functions/${name.toLowerCase()}` },
    });
  }
});

test("the deploy role's boundary lets the sender be changed, unless it is told otherwise", () => {
  const { Parameters, Resources } = readTemplate("infra/deploy-role.yaml").toJS();
  assert.partialDeepStrictEqual(Resources.Boundary.Properties.PolicyDocument.Statement, [
    { Sid: "SendMail", Condition: { StringLike: { "ses:FromAddress": ["OtherSenders"] } } },
  ]);
  assert.equal(Parameters.OtherSenders.Default, "*");
});

test("the deploy role's boundary has just the actions that the functions' roles have", () => {
  const actions = (part: unknown) => new Set(JSON.stringify(part).match(/(?<=")[a-z-]+:[A-Z]\w+/g));
  const roles = readTemplate("infra/roles.yaml").toJS().Resources;
  const { Boundary } = readTemplate("infra/deploy-role.yaml").toJS().Resources;
  assert.deepEqual(
    actions(Boundary).symmetricDifference(actions(roles)),
    new Set(["sts:AssumeRole", "dynamodb:LeadingKeys"]),
  );
  const bounded = Object.keys(roles).filter((name) => roles[name].Properties.PermissionsBoundary);
  assert.deepEqual(
    bounded,
    Object.keys(roles).filter((name) => roles[name].Type === "AWS::IAM::Role"),
  );
});

test("the stack's table is the one that local mode creates", () => {
  const local = JSON.parse(readFileSync(inRepository("crates/store/table.json"), "utf8"));
  const deployed = Resources.Table.Properties;

  assert.deepEqual(deployed.KeySchema, local.KeySchema);
  for (const list of ["AttributeDefinitions", "GlobalSecondaryIndexes"]) {
    assert.deepEqual(new Set(deployed[list]), new Set(local[list]));
  }
  assert.equal(
    deployed.StreamSpecification.StreamViewType,
    local.StreamSpecification.StreamViewType,
  );
});

test("the stream passes the notifier only ready deliveries and follow-ups, and questions that close", () => {
  const { FilterCriteria } =
    Resources.NotifierFunction.Properties.Events.ReadyDeliveries.Properties;
  assert.deepEqual(
    FilterCriteria.Filters.map((filter: { Pattern: string }) => JSON.parse(filter.Pattern)),
    [
      {
        dynamodb: { NewImage: { kind: { S: ["delivery", "follow_up"] }, state: { S: ["ready"] } } },
      },
      {
        dynamodb: {
          OldImage: { status: { S: ["pending"] } },
          NewImage: {
            kind: { S: ["question"] },
            status: { S: ["answered", "expired", "cancelled"] },
          },
        },
      },
    ],
  );
});

test("ready reports and posts have a mapping of their own, which fails the same way", () => {
  const { Events } = Resources.NotifierFunction.Properties;
  const { Stream, ...forPeople } = Events.ReadyDeliveries.Properties;
  const { FunctionName, EventSourceArn, ...forWebhooks } = Resources.ReportsAndPosts.Properties;
  const { FilterCriteria, BatchSize } = forWebhooks;
  // Lambda refuses two mappings from one stream to one function, and the emulator does not.
  assert.deepEqual(Object.keys(Events), ["Bounces", "ReadyDeliveries"]);
  assert.equal(FunctionName, "SweeperFunction");
  assert.deepEqual(EventSourceArn, Stream);
  assert.deepEqual(
    FilterCriteria.Filters.map((filter: { Pattern: string }) => JSON.parse(filter.Pattern)),
    [{ dynamodb: { NewImage: { kind: { S: ["report", "post"] }, state: { S: ["ready"] } } } }],
  );
  assert.deepEqual(forWebhooks, { ...forPeople, FilterCriteria, BatchSize });
});

const holdersOf = (text: string) =>
  Object.keys(Resources).filter((name) => JSON.stringify(Resources[name]).includes(text));
const SIGNERS = ["AnswerFunction", "NotifierFunction", "SweeperFunction"];

test("the agent's side does not hold the stack's secret", () => {
  assert.deepEqual(holdersOf("{Secret}"), SIGNERS);
});

for (const [parameter, holders] of Object.entries({
  TelegramBotToken: ["AnswerFunction", "NotifierFunction"],
  SlackBotToken: ["AnswerFunction", "NotifierFunction"],
  SlackSigningSecret: ["AnswerFunction", "NotifierFunction"],
  FeedbackWebhookUrl: ["AnswerFunction", "SweeperFunction"],
})) {
  test(`only two functions hold ${parameter}, which CloudFormation does not show`, () => {
    assert.deepEqual(holdersOf(parameter), holders);
    assert.equal(Parameters[parameter].NoEcho, true);
  });
}

for (const [shared, ...on] of [
  [3000],
  [2700, "Slack"],
  [2900, "Domain"],
  [2600, "Slack", "Domain"],
] as [number, ...string[]][]) {
  test(`the environments fit 4 KB when AllowedEmails, the webhook and the domain share ${shared} characters${on.map((it) => `, with ${it}`).join("")}`, () => {
    const domain = on.includes("Domain") ? Parameters.DomainName.MaxLength : 0;
    const lengths: Record<string, number> = {
      AllowedEmails: shared - domain,
      slack: 5,
      SlackBotToken: 120,
      SlackSigningSecret: 64,
      DomainName: domain,
      "mcp.DomainName": domain + 4,
      "WebDomain.Outputs.Url": domain + 9,
      "McpDomain.Outputs.Url": domain + 13,
      "resolve:secretsmanager:OriginSecret": 32,
      FeedbackWebhookUrl: 0,
      TelegramBotToken: 100,
      SmsOriginationNumber: 16,
      EnableSms: 5,
      "TracksBounces,MailSet,": 64,
    };
    // What is left is a number, or else an address, a URL, the secret or the table's name.
    const length = (value: string) =>
      lengths[value.replace(/[${}]/g, "")] ?? (Parameters[value]?.Type === "Number" ? 7 : 90);

    // An `!If` is read as its list: the condition, then the two values.
    function chosen(value: string | string[]) {
      const feature = `${value}`.match(/^Has(Slack|Domain),/)?.[1];
      return feature ? value[on.includes(feature) ? 1 : 2] : value;
    }

    for (const { Properties } of [...SIGNERS, "McpFunction"].map((name) => Resources[name])) {
      const variables = Object.entries<string | string[]>({
        ...Globals.Function.Environment.Variables,
        ...Properties.Environment.Variables,
      })
        .filter(([, value]) => chosen(value) !== "AWS::NoValue")
        .map(([name, value]) => [name, "x".repeat(length(`${chosen(value)}`))]);
      const size = JSON.stringify(Object.fromEntries(variables)).length;
      assert.ok(size <= 4096, `${size} bytes`);
    }
  });
}

for (const [topic, Service] of Object.entries({
  SmsReplyTopic: "sms-voice.amazonaws.com",
  BounceTopic: "ses.amazonaws.com",
})) {
  test(`${topic} admits only this account's ${Service}`, () => {
    assert.deepEqual(Resources[`${topic}Policy`].Properties.PolicyDocument.Statement, [
      {
        Effect: "Allow",
        Principal: { Service },
        Action: "sns:Publish",
        Resource: topic,
        Condition: { StringEquals: { "aws:SourceAccount": "AWS::AccountId" } },
      },
    ]);
  });
}

test("all its holders name the same version of the secret", () => {
  const [first, ...others] = SIGNERS.map(
    (name) => Resources[name].Properties.Environment.Variables.ASKBACK_SECRET,
  );
  assert.deepEqual(others, [first, first]);
  assert.match(JSON.stringify(first), /:SecretString:::\$\{SecretVersion\}/);
});

test("a stack with no domain has nothing of one", () => {
  const ofTheDomain = Object.keys(Resources).filter(
    (it) => Resources[it].Condition === "HasDomain",
  );
  assert.deepEqual(ofTheDomain, ["OriginSecret", "WebDomain", "McpDomain"]);
  assert.deepEqual(holdersOf("infra/domain.yaml"), ["WebDomain", "McpDomain"]);
  for (const name of ["DomainName", "CertificateArn", "HostedZoneId"]) {
    assert.equal(Parameters[name].Default, "");
  }
});

test("no function makes links to the domain before its distribution is there", () => {
  for (const name of ["Mcp", "Notifier", "Sweeper"]) {
    const { Variables } = Resources[`${name}Function`].Properties.Environment;
    assert.equal(Variables.ASKBACK_WEB_URL[1], "WebDomain.Outputs.Url", name);
  }
});

test("CloudFront caches nothing, and outwaits each function", () => {
  const { Distribution } = readTemplate("infra/domain.yaml").toJS().Resources;
  const { CacheBehaviors, CustomErrorResponses, DefaultCacheBehavior, Origins } =
    Distribution.Properties.DistributionConfig;
  const cachingDisabled = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad";
  assert.equal(DefaultCacheBehavior.CachePolicyId, cachingDisabled);
  assert.equal(CacheBehaviors, undefined);
  // The errors that it keeps for 10 s whatever the policy says.
  assert.deepEqual(
    CustomErrorResponses,
    [404, 414, 500, 501, 502, 503, 504].map((ErrorCode) => ({ ErrorCode, ErrorCachingMinTTL: 0 })),
  );
  for (const name of ["McpFunction", "AnswerFunction"]) {
    const longest = Math.max(45, Resources[name].Properties.Timeout);
    assert.ok(Origins[0].CustomOriginConfig.OriginReadTimeout > longest, name);
  }
});

const DomainName = "ask.example.com";
const CertificateArn = "arn:aws:acm:us-east-1:123456789012:certificate/0a1b2c3d-4e5f";
const HostedZoneId = "Z0123456789ABC";

test("half a domain, or a malformed one, is refused before anything is created", async (t) => {
  const aws = await startMinistack();
  t.after(aws.stop);
  const cloudFormation = new CloudFormation(aws.clientConfig);
  const propose = (values: Record<string, string>) =>
    cloudFormation.createChangeSet({
      StackName: "askback",
      ChangeSetName: "first",
      ChangeSetType: "CREATE",
      TemplateBody: JSON.stringify(JSON.parse(translated)),
      Capabilities: ["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
      Parameters: Object.entries({ OwnerEmail: OWNER, ...values }).map(([key, value]) => ({
        ParameterKey: key,
        ParameterValue: value,
      })),
    });

  const elsewhere = CertificateArn.replace("us-east-1", "eu-west-1");
  for (const [values, cause] of [
    [{ DomainName }, /DomainName needs a CertificateArn/],
    [{ DomainName, HostedZoneId }, /DomainName needs a CertificateArn/],
    [{ CertificateArn }, /need a DomainName/],
    [{ HostedZoneId }, /need a DomainName/],
    [{ CertificateArn, HostedZoneId }, /need a DomainName/],
    [{ DomainName: `https://${DomainName}`, CertificateArn }, /DomainName/],
    [{ DomainName, CertificateArn: elsewhere }, /CertificateArn/],
  ] as const) {
    await assert.rejects(propose(values), cause);
  }
  assert.deepEqual((await cloudFormation.describeStacks({})).Stacks, []);
  assert.ok((await propose({ DomainName, CertificateArn })).Id);
});

const GOOD = ["owner@example.com", "o'neil+bills@mail.example.org", "a.b@xn--caf-dma.example"];
const BAD = [
  "rené@example.com",
  "Owner@example.com",
  "a@localhost",
  "a..b@example.com",
  "a@127.0.0.1",
  "<a@example.com>",
  "example.com",
];
const VALUES = {
  OwnerEmail: { good: GOOD, bad: [...BAD, "", "@example.com", GOOD.join()] },
  SenderEmail: { good: [...GOOD, ""], bad: [...BAD, "@example.com", GOOD.join()] },
  AllowedEmails: {
    good: ["", GOOD.join(), "@team.example, one@example.com"],
    bad: [
      ...BAD,
      "a@example.com,example.org",
      "a@example.com@example.org",
      "a@example.com,",
      "a@example.com,  ",
    ],
  },
  SmsOriginationNumber: {
    good: ["", "+12025550100", "+33639980000"],
    bad: ["12025550100", "+1 202 555 0100", "+0639980000", "+12345", "ASKBACK"],
  },
  DomainName: {
    good: ["", DomainName, "example.com", "ask.xn--caf-dma.example"],
    bad: [
      "Ask.example.com",
      "https://ask.example.com",
      "ask.example.com.",
      "ask.example.com/",
      "ask.example.com:443",
      " ask.example.com",
      "*.example.com",
      "-ask.example.com",
      "café.example",
      "localhost",
      "192.0.2.1",
    ],
  },
  CertificateArn: {
    good: ["", CertificateArn],
    bad: [CertificateArn.replace("us-east-1", "us-east-2"), `${CertificateArn} `, "0a1b2c3d-4e5f"],
  },
  HostedZoneId: {
    good: ["", HostedZoneId],
    bad: [`/hostedzone/${HostedZoneId}`, HostedZoneId.toLowerCase(), "example.com"],
  },
  TelegramBotToken: { good: ["", "123456:ABC-def_9"], bad: ["ABC-def", "bot123456:ABC", "1:a/b"] },
  FeedbackWebhookUrl: {
    good: [
      "",
      "https://hooks.example.com",
      "https://hooks.example.com/services/T0/B0/a-B_9?thread_id=1&x=%20",
      "https://127.0.0.1:65535/",
    ],
    bad: [
      "http://example.com/",
      "example.com",
      "https://",
      "https://example.com:65536/",
      "https://256.0.0.1/",
      "https://09.0.0.1/",
      "https://example.1/",
      "https://xn--a.example/",
      "https://example.xn--a/",
      "https://user@example.com/",
      // These grow as they are parsed, and so could pass the limit.
      "https://example.com/a b",
      "https://example.com/é",
      "https://example.com/?'",
      `https://${"a.".repeat(495)}bc`,
    ],
  },
};

for (const [name, { good, bad }] of Object.entries(VALUES)) {
  test(`${name} takes plain values, and refuses malformed ones`, () => {
    const pattern = new RegExp(`^(?:${Parameters[name].AllowedPattern})$`);
    assert.deepEqual(
      [...good, ...bad].filter((value) => pattern.test(value)),
      good,
    );
  });
}
