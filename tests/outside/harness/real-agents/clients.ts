// What differs between the agent clients, apart from how askback tells a user to set them up.

import type { Environment } from "../programs.ts";
import type { ModelApi, ToolCall } from "./model.ts";
import { anthropicMessages, geminiContent, openAiResponses } from "./model-apis.ts";

export interface AgentClient {
  /** As on the connect page. */
  name: string;
  api: ModelApi;
  /** Points it at the scripted model: variables, and files in its home folder. */
  usingModel(url: string): { env: Environment; files: Record<string, string> };
  mcpTool(server: string, name: string, args: Record<string, unknown>): ToolCall;
  shellTool(command: string): ToolCall;
  /** What follows the connect page's command, where that does not itself sign in and allow. */
  signIn: { command?: string; typed?: [RegExp, string][]; allowTools?: string };
  hook: {
    example: string;
    /** In the home folder. */
    installedAt: string;
    /** So that nothing but the hook stands between the model and a command. */
    flags: string;
  };
}

export const claudeCode: AgentClient = {
  name: "Claude Code",
  api: anthropicMessages,
  usingModel: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    files: {},
  }),
  mcpTool: (server, name, args) => ({ name: `mcp__${server}__${name}`, args }),
  shellTool: (command) => ({ name: "Bash", args: { command } }),
  signIn: { command: "claude mcp login askback" },
  hook: {
    example: "examples/claude-code/settings.json",
    installedAt: ".claude/settings.json",
    flags: "--allowedTools Bash",
  },
};

const codex: AgentClient = {
  name: "Codex",
  api: openAiResponses,
  usingModel: (url) => ({
    env: { SCRIPTED_KEY: "scripted" },
    files: {
      ".codex/config.toml": `model = "scripted"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    },
  }),
  mcpTool: (server, name, args) => ({ namespace: `mcp__${server}`, name, args }),
  shellTool: (cmd) => ({ name: "exec_command", args: { cmd } }),
  signIn: {
    allowTools: `sed -i '/^.mcp_servers.askback.$/a default_tools_approval_mode = "approve"' ~/.codex/config.toml`,
  },
  hook: {
    example: "examples/codex/hooks.json",
    installedAt: ".codex/hooks.json",
    flags: "--dangerously-bypass-hook-trust --sandbox danger-full-access",
  },
};

const gemini: AgentClient = {
  name: "Gemini CLI",
  api: geminiContent,
  usingModel: (url) => ({
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "scripted",
      GEMINI_MODEL: "gemini-2.5-pro",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    },
    files: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
  }),
  // Its model is offered this argument on every tool.
  mcpTool: (server, name, args) => ({
    name: `mcp_${server}_${name}`,
    args: { ...args, wait_for_previous: true },
  }),
  shellTool: (command) => ({ name: "run_shell_command", args: { command } }),
  signIn: {
    command: "gemini",
    typed: [
      [/1 MCP server/, "/mcp auth askback"],
      [/Do you want to continue/, ""],
      [/reloaded tools/, "/quit"],
    ],
  },
  hook: {
    example: "examples/gemini/settings.json",
    installedAt: ".gemini/settings.json",
    flags: "--approval-mode yolo",
  },
};

export const agentClients = [claudeCode, codex, gemini];
