import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { z } from "zod";
import { OWNER } from "../deployment.ts";
import type { Ministack } from "./ministack.ts";
import { outputsOnceSettled } from "./outputs.ts";
import { actingAs } from "./roles.ts";

const Outputs = z.object({ Bucket: z.string(), PermissionsBoundary: z.string() });

/** Deploys an unpacked archive's deploy role, and gives an environment that has its policy. */
export async function createDeployRole(aws: Ministack, folder: string, domainName = "") {
  const cloudFormation = new CloudFormation(aws.clientConfig);
  const StackName = "deploy-askback";
  await cloudFormation.createStack({
    StackName,
    TemplateBody: readFileSync(join(folder, "infra/deploy-role.yaml"), "utf8"),
    Capabilities: ["CAPABILITY_IAM"],
    Parameters: [
      { ParameterKey: "Repository", ParameterValue: "owner/name" },
      { ParameterKey: "SenderEmail", ParameterValue: OWNER },
      { ParameterKey: "DomainName", ParameterValue: domainName },
    ],
  });
  const outputs = await outputsOnceSettled(aws, StackName);
  const { credentials } = await actingAs(aws, "deploy");
  return {
    ...Outputs.parse(outputs),
    environment: {
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    },
  };
}
