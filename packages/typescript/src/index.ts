export { askback } from "./destinations/askback.ts";
export type { Destination } from "./destinations/destination.ts";
export { type Format, formatOf, webhook } from "./destinations/webhook.ts";
export { addFeedback, type Options } from "./joining/add-feedback.ts";
export type { Receipt } from "./receipt.ts";
export type { Report } from "./report.ts";
