import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { IAM } from "@aws-sdk/client-iam";
import type { Ministack } from "./ministack.ts";

/** Client settings with the deployed policies of one function, whose role only Lambda may assume. */
export async function actingAs(aws: Ministack, name: string): Promise<Ministack["clientConfig"]> {
  const iam = new IAM(aws.clientConfig);
  const { Roles } = await iam.listRoles();
  const RoleName = Roles?.find((it) =>
    it.RoleName?.toLowerCase().includes(`${name}role`),
  )?.RoleName;
  assert.ok(RoleName, `The stack has no role for ${name}`);
  const { PolicyNames = [] } = await iam.listRolePolicies({ RoleName });
  const { AttachedPolicies = [] } = await iam.listAttachedRolePolicies({ RoleName });

  const UserName = `${name}-${randomUUID()}`;
  await iam.createUser({ UserName });
  for (const PolicyName of PolicyNames) {
    const policy = await iam.getRolePolicy({ RoleName, PolicyName });
    const PolicyDocument = decodeURIComponent(policy.PolicyDocument ?? "");
    await iam.putUserPolicy({ UserName, PolicyName, PolicyDocument });
  }
  for (const { PolicyArn } of AttachedPolicies) await iam.attachUserPolicy({ UserName, PolicyArn });

  const { AccessKey } = await iam.createAccessKey({ UserName });
  return {
    ...aws.clientConfig,
    credentials: {
      accessKeyId: AccessKey?.AccessKeyId ?? "",
      secretAccessKey: AccessKey?.SecretAccessKey ?? "",
    },
  };
}
