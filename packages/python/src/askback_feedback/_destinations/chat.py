"""Slack and Discord. A stranger's text pings nobody, and is never markup."""

import re

from .._report import CUT, REQUIRED, Report

# In UTF-16 units, after escaping.
TITLE = 300
SLACK_SECTION = 3_000
DISCORD_CONTENT = 2_000

IN_SLACK = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Every line stays inside its quote, so none can pass for a label.
IN_DISCORD = {"\n": "\n> "} | {mark: f"\\{mark}" for mark in "\\*_~`|<>#-[]@:"}
# Controls, and the characters that reorder text.
DISGUISES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

DETAILS = {
    "related_action": "Action",
    "ai_model": "Model",
    "agent_harness": "Harness",
    "client": "Client",
    "server_version": "Version",
    "workspace": "Workspace",
}


def _sections(report: Report) -> dict[str, str]:
    details = (f"{label}: {report[field]}" for field, label in DETAILS.items() if field in report)
    texts = [*(report[field] for field in REQUIRED), "\n".join(details)]
    labels = ["Problem", "Situation", "Expected", "Details"]
    return {label: text for label, text in zip(labels, texts, strict=True) if text}


def for_slack(title: str, report: Report) -> dict[str, object]:
    def plain(text: str, room: int) -> dict[str, object]:
        return {"type": "plain_text", "text": _fit(text, room, IN_SLACK), "emoji": False}

    heading = plain(title, TITLE)
    blocks: list[object] = [{"type": "section", "text": heading}]
    for label, text in _sections(report).items():
        blocks.append({"type": "context", "elements": [plain(label, TITLE)]})
        blocks.append({"type": "section", "text": plain(text, SLACK_SECTION)})
    return {"text": heading["text"], "mrkdwn": False, "unfurl_links": False, "blocks": blocks}


def for_discord(title: str, report: Report) -> dict[str, object]:
    sections = _sections(report)
    heading = "**" + _fit(title.replace("\n", " "), TITLE, IN_DISCORD) + "**"
    quotes = {label: f"\n**{label}**\n> " for label in sections}
    # Shortest first, so that what a short text leaves of its share goes to the long ones.
    for at, label in enumerate(sorted(sections, key=lambda label: len(sections[label].encode()))):
        room = DISCORD_CONTENT - _units(heading + "".join(quotes.values()))
        quotes[label] += _fit(sections[label], room // (len(quotes) - at), IN_DISCORD)
    # The flag turns link previews off.
    content = heading + "".join(quotes.values())
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": 4}


def _fit(text: str, room: int, escapes: dict[str, str]) -> str:
    """Escapes the text, and marks the cut if it then outgrows the room. No escape is split."""
    fitted, used, safe_end = "", 0, 0
    for character in text.replace("\r\n", "\n"):
        shown = f"<U+{ord(character):04X}>" if DISGUISES.match(character) else character
        piece = "".join(escapes.get(mark, mark) for mark in shown)
        used += _units(piece)
        if used > room:
            return fitted[:safe_end] + CUT
        fitted += piece
        if used + len(CUT) <= room:
            safe_end = len(fitted)
    return fitted


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
