from pydantic import BaseModel

CARRY_ON = "Carry on with your task."


class Receipt(BaseModel, strict=True):
    """What the agent is told about its report."""

    recorded: bool
    id: str | None = None
    note: str | None = None
    """What the maker has published about the problem, such as a workaround."""
    fixed_in: str | None = None
    """The version that has the fix, if the report came from an earlier one."""
    message: str


def recorded(report_id: str) -> Receipt:
    message = f"Recorded, thank you. Nothing was retried or changed. {CARRY_ON}"
    return Receipt(recorded=True, id=report_id, message=message)


def not_recorded(cause: str) -> Receipt:
    """`cause` is a clause, with no full stop."""
    return Receipt(recorded=False, message=f"Not recorded: {cause}. {CARRY_ON}")


def not_confirmed() -> Receipt:
    message = (
        "Not confirmed: the destination did not answer in time. It may still arrive, so do not "
        f"send it again. {CARRY_ON}"
    )
    return Receipt(recorded=False, message=message)
