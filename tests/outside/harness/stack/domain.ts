// The stack's domain, on loopback. The emulator serves each distribution as it was deployed, with its
// origin, custom header, policies and timeout. This adds DNS, TLS and the visitor's address.

import assert from "node:assert/strict";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { z } from "zod";
import { listen } from "../loopback.ts";
import { pythonScript, pythonTool } from "../paths.ts";
import { run } from "../programs.ts";
import { proxy, renameChallenge } from "../proxy.ts";
import type { Ministack } from "./ministack.ts";
import { selfSigned } from "./self-signed.ts";

export const DOMAIN = "ask.example.com";
export const NAMES = [DOMAIN, `mcp.${DOMAIN}`];
/** The address that browsers and commands come from. */
export const HOME = "198.51.100.1";

async function callAws(aws: Ministack, service: string, operation: string, args = {}) {
  const command = [pythonScript("call_aws.py"), service, operation, JSON.stringify(args)];
  const env = { AWS_ENDPOINT_URL: aws.endpoint };
  return JSON.parse(await run(pythonTool("sam", "python"), command, env)) as unknown;
}

export async function requestCertificate(aws: Ministack, names: string[]): Promise<string> {
  const request = { DomainName: names[0], SubjectAlternativeNames: names };
  const made = await callAws(aws, "acm", "request_certificate", request);
  return z.object({ CertificateArn: z.string() }).parse(made).CertificateArn;
}

export async function createZone(aws: Ministack): Promise<string> {
  const request = { Name: "example.com", CallerReference: "askback" };
  const made = await callAws(aws, "route53", "create_hosted_zone", request);
  const { HostedZone } = z.object({ HostedZone: z.object({ Id: z.string() }) }).parse(made);
  return HostedZone.Id.replace("/hostedzone/", "");
}

const Records = z.object({
  ResourceRecordSets: z.array(
    z.object({
      Name: z.string(),
      Type: z.string(),
      AliasTarget: z.object({ DNSName: z.string() }).optional(),
    }),
  ),
});

/** Each as `NAME TYPE TARGET`. */
export async function aliasRecords(aws: Ministack, HostedZoneId: string): Promise<string[]> {
  const listed = await callAws(aws, "route53", "list_resource_record_sets", { HostedZoneId });
  return Records.parse(listed).ResourceRecordSets.flatMap(({ Name, Type, AliasTarget }) =>
    AliasTarget ? `${Name} ${Type} ${AliasTarget.DNSName}` : [],
  );
}

const items = <T extends z.ZodType>(item: T) => z.object({ Items: z.array(item).default([]) });
const Distributions = z.object({
  DistributionList: items(
    z.object({
      DomainName: z.string(),
      Aliases: items(z.string()),
      Origins: items(z.object({ DomainName: z.string() })),
    }),
  ),
});

export async function distributions(aws: Ministack) {
  const listed = Distributions.parse(await callAws(aws, "cloudfront", "list_distributions"));
  return listed.DistributionList.Items.map(({ DomainName, Aliases, Origins }) => ({
    target: DomainName,
    name: Aliases.Items.join(),
    origin: Origins.Items.map((it) => it.DomainName).join(),
  }));
}

export async function domainOnLoopback(aws: Ministack) {
  const records = new Map<string, string>();
  const from = (address: string, name?: string) => (headers: IncomingHttpHeaders) => ({
    ...headers,
    host: records.get(name ?? headers.host ?? ""),
    "x-forwarded-proto": "https",
    "cloudfront-viewer-address": `${address}:4711`,
  });

  const { path, tls } = await selfSigned(NAMES);
  const edge = await proxy(aws.endpoint, { request: from(HOME), reply: renameChallenge, tls });
  const tunnel = await listen(
    createServer().on("connect", ({ url = "" }, client) => {
      if (!records.has(url.replace(/:443$/, "")))
        return client.end("HTTP/1.1 502 No record\r\n\r\n");
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      return pipeline(client, connect(edge.port, "127.0.0.1"), client, () => {});
    }),
  );
  const listeners = [edge, tunnel];

  return {
    /** For `launchBrowser`. */
    routes: Object.fromEntries(NAMES.map((name) => [name, edge.port])),
    /** For a command. */
    environment: {
      HTTPS_PROXY: `http://127.0.0.1:${tunnel.port}`,
      NO_PROXY: "127.0.0.1",
      SSL_CERT_FILE: path,
    },
    addRecord: (name: string, target: string) => records.set(name, target),
    /** For a client of the agent's side, at that address. */
    async fetchFrom(address: string): Promise<typeof fetch> {
      const name = `mcp.${DOMAIN}`;
      const own = await proxy(aws.endpoint, {
        request: from(address, name),
        reply: renameChallenge,
      });
      listeners.push(own);
      return (url, init) => {
        const { origin, pathname, search } = new URL(String(url));
        assert.equal(origin, `https://${name}`);
        return fetch(own.origin + pathname + search, { ...init, redirect: "manual" });
      };
    },
    stop: () => Promise.all(listeners.map((it) => it.stop())),
  };
}
