// Turns askback's signed `feedback.handoff` into a run of autopilot.yml.
// It keeps no state: the workflow lets one run through for each press.

import { Webhook, WebhookVerificationError } from "standardwebhooks";

export interface Settings {
  WEBHOOK_SECRET: string;
  /** With "Actions: write" alone, it can start a run, and cannot push or merge. */
  GITHUB_TOKEN: string;
  /** As `owner/name`. */
  GITHUB_REPOSITORY: string;
  GITHUB_BRANCH?: string;
  GITHUB_API_URL?: string;
}

interface Event {
  type?: string;
  data?: { group?: { id?: string } };
}

const MOST_BYTES = 1_000_000;

const reply = (status: number, text: string) => new Response(text, { status });

async function receive(request: Request, settings: Settings): Promise<Response> {
  const length = request.headers.get("content-length");
  if (!length || Number(length) > MOST_BYTES)
    return reply(413, "Post at most 1 MB, with its length.");

  let event: Event;
  try {
    const webhook = new Webhook(settings.WEBHOOK_SECRET.trim());
    event = webhook.verify(await request.text(), Object.fromEntries(request.headers)) as Event;
  } catch (error) {
    if (error instanceof WebhookVerificationError) return reply(401, error.message);
    throw error;
  }
  if (event.type !== "feedback.handoff") return reply(200, "Ignored.");

  // The rest of the event is strangers' text, and goes no further.
  const group = event.data?.group?.id ?? "";
  if (!/^group_[0-9a-f]{32}$/.test(group)) return reply(400, "The event has no group's id.");
  const { ok, status } = await dispatch(group, settings);
  // After a 502, askback posts the event again.
  return ok ? reply(202, "Started.") : reply(502, `GitHub answered ${status}.`);
}

function dispatch(group: string, settings: Settings): Promise<Response> {
  const { GITHUB_API_URL = "https://api.github.com", GITHUB_BRANCH = "main" } = settings;
  const repository = `${GITHUB_API_URL}/repos/${settings.GITHUB_REPOSITORY}`;
  return fetch(`${repository}/actions/workflows/autopilot.yml/dispatches`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${settings.GITHUB_TOKEN}`,
      "content-type": "application/json",
      "user-agent": "askback-autopilot",
    },
    body: JSON.stringify({ ref: GITHUB_BRANCH, inputs: { group } }),
  });
}

export default { fetch: receive };
