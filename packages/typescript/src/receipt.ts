/** What the agent is told about its report. */
export type Receipt = {
  recorded: boolean;
  id?: string;
  /** What the maker has published about the problem, such as a workaround. */
  note?: string;
  /** The version that has the fix, if the report came from an earlier one. */
  fixed_in?: string;
  message: string;
};

const CARRY_ON = "Carry on with your task.";

export function recorded(id: string): Receipt {
  const message = `Recorded, thank you. Nothing was retried or changed. ${CARRY_ON}`;
  return { recorded: true, id, message };
}

/** `cause` is a clause, with no full stop. */
export function notRecorded(cause: string): Receipt {
  return { recorded: false, message: `Not recorded: ${cause}. ${CARRY_ON}` };
}

export function notConfirmed(): Receipt {
  const message =
    "Not confirmed: the destination did not answer in time. It may still arrive, so do not send " +
    `it again. ${CARRY_ON}`;
  return { recorded: false, message };
}
