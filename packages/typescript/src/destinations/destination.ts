import { notConfirmed, notRecorded, type Receipt } from "../receipt.ts";
import { REQUIRED, type Report } from "../report.ts";

/** Where reports go. It must give up when `until` aborts. */
export type Destination = (product: string, report: Report, until: AbortSignal) => Promise<Receipt>;

/** The codes of the failures that come before anything is sent. */
const UNREACHED = /ECONNREFUSED|ENOTFOUND|EAI_|UNREACH|CERT|VERIFY|WRONG_VERSION|HANDSHAKE/;

/** Never fails: whatever goes wrong is told in the receipt. */
export async function send(
  destination: Destination,
  ...[product, report, until]: Parameters<Destination>
): Promise<Receipt> {
  const absent = REQUIRED.filter((field) => !report[field]);
  if (absent.length) return notRecorded(`\`${absent.join("`, `")}\` must be given`);
  try {
    return await destination(product, report, until);
  } catch (error) {
    const code = (error as { cause?: { code?: string } } | undefined)?.cause?.code ?? "";
    if (UNREACHED.test(code)) return notRecorded("the destination could not be reached");
    return notConfirmed();
  }
}
