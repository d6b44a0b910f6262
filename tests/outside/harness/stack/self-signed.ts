import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../paths.ts";
import { run } from "../programs.ts";

/** A certificate for these host names, which a program trusts if `SSL_CERT_FILE` is its `path`. */
export async function selfSigned(names: string[]) {
  const folder = scratchFolder();
  const [key, path] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  await run("openssl", [
    ..."req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=askback".split(" "),
    ...["-addext", `subjectAltName=${names.map((name) => `DNS:${name}`).join()}`],
    ...["-addext", "basicConstraints=CA:FALSE"],
    ...["-keyout", key, "-out", path],
  ]);
  return { path, tls: { key: readFileSync(key), cert: readFileSync(path) } };
}
