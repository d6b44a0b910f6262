import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { z } from "zod";
import { unpack } from "../archive.ts";
import { type Deployment, OWNER } from "../deployment.ts";
import { eventually } from "../eventually.ts";
import { pythonTool, scratchFolder } from "../paths.ts";
import { attempt, type Environment, run } from "../programs.ts";
import { createDeployRole } from "./deploy-role.ts";
import { functionUrls } from "./function-urls.ts";
import type { Ministack } from "./ministack.ts";
import { outputsOnceSettled } from "./outputs.ts";
import { publishReply } from "./sms-replies.ts";
import { adaptTemplates, type Endpoints } from "./templates.ts";

const Outputs = z.object({
  McpUrl: z.url(),
  WebUrl: z.url(),
  TableName: z.string(),
  LogGroupName: z.string(),
  SmsReplyTopicArn: z.string(),
});

export interface Stack extends Deployment {
  outputs: z.infer<typeof Outputs>;
  /** The stack under its own names, which OAuth needs. `mcpUrl` above is a loopback stand-in. */
  named: Deployment & { fetch: typeof fetch };
  /** For `launchBrowser`. */
  routes: Record<string, number>;
  /** Runs the archive's command with the key, and with the operator's AWS credentials. */
  askback(...args: string[]): ReturnType<typeof attempt>;
  /** A link from `askback admin sign-in`. */
  signInLink(): Promise<string>;
}

/** For SAM. Its settings say that it has just looked for a newer release, so it does not. */
export function samEnvironment(aws: Ministack): Environment {
  const folder = scratchFolder();
  const settings = { lastVersionCheck: Date.now() / 1000 };
  writeFileSync(join(folder, "metadata.json"), JSON.stringify(settings));
  return { AWS_ENDPOINT_URL: aws.endpoint, __SAM_CLI_APP_DIR: folder, SAM_CLI_POLL_DELAY: "0.5" };
}

async function samDeploy(aws: Ministack, folder: string, parameters: string[], asCi: boolean) {
  const domainName = parameters.find((it) => it.startsWith("DomainName="))?.split("=")[1];
  const role = asCi ? await createDeployRole(aws, folder, domainName) : undefined;
  const overrides = [`OwnerEmail=${OWNER}`, ...parameters];
  if (role) overrides.push(`PermissionsBoundary=${role.PermissionsBoundary}`);
  const args = [
    "deploy",
    ...(role ? ["--no-resolve-s3", `--s3-bucket=${role.Bucket}`] : []),
    `--template-file=${join(folder, "template.yaml")}`,
    `--config-file=${join(folder, "infra/samconfig.example.toml")}`,
    `--parameter-overrides=${overrides.join(" ")}`,
  ];
  await run(pythonTool("sam", "sam"), args, { ...samEnvironment(aws), ...role?.environment });
}

interface Options {
  endpoints?: Endpoints;
  asCi?: boolean;
  archive?: string;
}

/** Makes a new stack, or upgrades the one that is there. Returns the archive's command. */
export async function deployArchive(
  aws: Ministack,
  parameters: string[] = [],
  { endpoints, asCi = false, archive }: Options = {},
): Promise<string> {
  const folder = await unpack(archive);
  adaptTemplates(folder, endpoints);
  await samDeploy(aws, folder, parameters, asCi);
  return join(folder, "askback");
}

export const deploy = async (aws: Ministack, parameters?: string[], options?: Options) =>
  deployedStack(aws, await deployArchive(aws, parameters, options));

/** Finds the stack, and makes a key for the tests that do not sign in. */
export async function deployedStack(aws: Ministack, program: string): Promise<Stack> {
  const outputs = Outputs.parse(await outputsOnceSettled(aws, "askback"));

  async function admin(...args: string[]) {
    const command = ["admin", ...args, `--table=${outputs.TableName}`];
    return (await run(program, command, { AWS_ENDPOINT_URL: aws.endpoint })).trim();
  }

  const urls = await functionUrls(aws, outputs.McpUrl);
  const common = {
    webUrl: new URL(outputs.WebUrl).origin,
    key: await admin("key", `--email=${OWNER}`),
    mailbox: aws.sentMail,
    texts: aws.sentTexts,
    textBack: (from: string, body: string) =>
      publishReply(aws, outputs.SmsReplyTopicArn, from, body),
    stop: urls.stop,
  };
  return {
    ...common,
    outputs,
    mcpUrl: urls.onLoopback(outputs.McpUrl),
    named: { ...common, mcpUrl: outputs.McpUrl, fetch: urls.fetch },
    routes: urls.routes,
    askback: (...args) =>
      attempt(program, args, {
        ASKBACK_URL: urls.onLoopback(outputs.McpUrl),
        ASKBACK_KEY: common.key,
        AWS_ENDPOINT_URL: aws.endpoint,
      }),
    async signInLink() {
      const table = new DynamoDB(aws.clientConfig);
      const Key = { pk: { S: "STACK" }, sk: { S: "STACK" } };
      await eventually("the first sweep, which stores the stack's URLs", async () => {
        return (await table.getItem({ TableName: outputs.TableName, Key })).Item;
      });
      return admin("sign-in");
    },
  };
}
