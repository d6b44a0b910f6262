//! `/mcp`: the tools that ask, and `send_feedback`.

use std::sync::Arc;

use askback_feedback::tool as send_feedback;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::request::Parts;
use axum::response::Response;
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, CancelTaskParams, ContentBlock,
    CreateTaskResult, GetTaskParams, GetTaskResult, ListToolsResult, MetaObject,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, UpdateTaskParams, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::caller::{Caller, Refusal};
use crate::envelope::Malformed;
use crate::error::{CallError, NOT_APPROVED, excerpt};
use crate::feedback::by_key::Late;
use crate::feedback::{self, Details, Intake};
use crate::tools::Tool;
use crate::{Api, envelope, tasks, transport};

/// Codex shows its model the first line alone, and no tool's name, so that line must be enough.
const INSTRUCTIONS: &str = "\
Call `ask_human` before you pay, send, delete or take any other step that is not your call, and \
act only on the answer.

askback is your line to the person you work for, also when nobody is watching this conversation. \
Ask one decision at a time, in words that stand alone on a lock screen. Put the \
likeliest option first, with labels that say what will happen and a \"later\" option where it \
fits. In `context`, put what they would go and check. Send no secrets.

Do not act before the answer. While the status is `pending`, call `wait_for_answer`. Only \
`answered` is a decision: expiry, cancellation and errors all mean do not act. After a restart, \
`list_questions` finds what you asked.

When any tool misleads you, report it with `send_feedback`, and carry on.";

const ANY_TOOL: &str = "any tool that you use, askback's own or another server's,";

/// When the table is down, the credential cannot be checked. The server then still starts, so that
/// a call gets a tool error that the model can read, and no call gets any further.
#[derive(Clone)]
struct Server {
    caller: Result<Caller, CallError>,
    intake: Intake,
}

pub(crate) async fn handle(
    State(api): State<Arc<Api>>,
    intake: Intake,
    parts: Parts,
    body: Bytes,
) -> axum::response::Result<Response> {
    let message = envelope::check(&body);
    let report = message.as_ref().ok().filter(|message| envelope::is_a_report(message));
    let late = report.map(|message| Late::new(&intake, &parts, message));
    let served = serve(api, intake, parts, message);
    let Some(late) = late else { return served.await };
    match feedback::in_time(served).await {
        Ok(response) => response,
        Err(receipt) => Ok(late.respond(receipt).await),
    }
}

async fn serve(
    api: Arc<Api>,
    intake: Intake,
    parts: Parts,
    message: Result<Value, Malformed>,
) -> axum::response::Result<Response> {
    let about = message.as_ref().ok().and_then(envelope::question_named);
    let caller = match Caller::identify(&api, &parts, about).await {
        Ok(caller) => Ok(caller),
        Err(Refusal::Fault(error)) => Err(error),
        Err(refusal) => return Err(refusal.into()),
    };
    Ok(transport::serve(Server { caller, intake }, parts, &message?).await)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tasks().build())
            .with_server_info(transport::identity())
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(transport::tool_list(
            Tool::ALL.map(describe).into_iter().chain([send_feedback::definition(ANY_TOOL)]),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        if request.name == send_feedback::NAME {
            let receipt = match &self.caller {
                Ok(caller) => self.intake.record(caller.into(), &arguments, Details::MCP).await,
                Err(_) => Err(feedback::no_storage()),
            };
            return Ok(CallToolResult::from(receipt.unwrap_or_else(|failure| failure)).into());
        }
        let Some(tool) = Tool::named(&request.name) else {
            let message = format!("There is no tool `{}`. {NOT_APPROVED}", excerpt(&request.name));
            return Err(ErrorData::invalid_params(message, None));
        };
        let takes_tasks = context.client_capabilities().is_some_and(|it| it.supports_tasks());
        let result = match &self.caller {
            Ok(caller) => {
                tool.call(&Caller { hung_up: context.ct, ..caller.clone() }, arguments).await
            }
            Err(error) => Err(error.clone()),
        };
        if let (Tool::AskHuman, true, Ok(result), Ok(caller)) =
            (tool, takes_tasks, &result, &self.caller)
            && let Some(task) = tasks::instead_of(result, caller).await
        {
            return Ok(CallToolResponse::Task(CreateTaskResult::new(task)));
        }
        Ok(CallToolResponse::from(match result {
            Ok(result) => CallToolResult::structured(result),
            Err(error) => {
                CallToolResult::error(vec![ContentBlock::text(format!("{error} {NOT_APPROVED}"))])
            }
        }))
    }

    async fn get_task(
        &self,
        GetTaskParams { task_id: id, .. }: GetTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        let task = tasks::get(self.caller_about(&id)?, &id).await;
        task.map(GetTaskResult::new).map_err(|error| tasks::refusal(&error, &id))
    }

    async fn cancel_task(
        &self,
        CancelTaskParams { task_id: id, .. }: CancelTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        tasks::cancel(self.caller_about(&id)?, &id)
            .await
            .map_err(|error| tasks::refusal(&error, &id))
    }

    async fn update_task(
        &self,
        UpdateTaskParams { task_id: id, .. }: UpdateTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        tasks::update(self.caller_about(&id)?, &id)
            .await
            .map_err(|error| tasks::refusal(&error, &id))
    }
}

impl Server {
    fn caller_about(&self, task: &str) -> Result<&Caller, ErrorData> {
        self.caller.as_ref().map_err(|error| tasks::refusal(error, task))
    }
}

fn describe(tool: Tool) -> model::Tool {
    let described = model::Tool::from(tool.definition());
    match tool {
        // Claude Code would otherwise load these only after a search, and so not think to ask.
        Tool::AskHuman | Tool::WaitForAnswer => {
            described.with_meta(MetaObject(object(json!({"anthropic/alwaysLoad": true}))))
        }
        Tool::CancelQuestion | Tool::ListQuestions | Tool::NotifyHuman => described,
    }
}
