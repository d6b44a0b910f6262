import assert from "node:assert/strict";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { eventually } from "../eventually.ts";
import type { Ministack } from "./ministack.ts";

/** Waits for a stack's creation or update to end, and fails unless it went well. */
export async function outputsOnceSettled(
  aws: Ministack,
  StackName: string,
): Promise<Record<string, string>> {
  const cloudFormation = new CloudFormation(aws.clientConfig);
  const stack = await eventually(`the stack ${StackName}`, async () => {
    const { Stacks } = await cloudFormation.describeStacks({ StackName });
    return Stacks?.find((it) => !it.StackStatus?.endsWith("IN_PROGRESS"));
  });
  const status = `${stack.StackStatus}: ${stack.StackStatusReason}`;
  assert.match(status, /^(CREATE|UPDATE)_COMPLETE:/);
  return Object.fromEntries(stack.Outputs?.map((it) => [it.OutputKey, it.OutputValue]) ?? []);
}
