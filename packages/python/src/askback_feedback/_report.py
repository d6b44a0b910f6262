"""From the arguments of a call to a report: masked, cut, and with no empty field."""

import json
import re
from collections.abc import Mapping

from ._mask import mask

TEXT_LIMIT = 4_000
NAME_LIMIT = 200
CUT = " [cut]"
REQUIRED = ["observed_problem", "situation", "expected_solution"]
OPTIONAL = ["related_action", "ai_model", "agent_harness"]

Report = dict[str, str]


def read(given: Mapping[str, object], details: Mapping[str, object]) -> Report:
    """Unknown arguments are ignored, and a value that is not a string is taken as its JSON."""
    report = {field: _clean(given.get(field), TEXT_LIMIT) for field in REQUIRED}
    report |= {field: _clean(given.get(field), NAME_LIMIT) for field in OPTIONAL}
    report |= {field: _clean(value, NAME_LIMIT) for field, value in details.items()}
    return {field: text for field, text in report.items() if text}


def _clean(value: object, limit: int) -> str:
    if value is None:
        return ""
    text = (value if isinstance(value, str) else to_json(value)).strip()
    # Masking reads past the limit, so that a secret which straddles it is still known for one.
    head = text[: limit + 1_000]
    # Half of a surrogate pair cannot be encoded.
    masked = mask(re.sub("[\ud800-\udfff]", "\ufffd", head))
    if len(head) < len(text):
        # The last word of that may be half a secret, which no rule would know.
        masked = re.sub(r"[ \n][^ \n]{0,498}\Z", "", masked)
    return masked[:limit] + (CUT if len(head) < len(text) or limit < len(masked) else "")


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
