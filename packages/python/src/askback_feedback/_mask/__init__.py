"""Masks as the Rust crate does.

This engine backtracks, so no pattern in this folder may read far ahead and then fail, other than
from a word that ends the run it reads.
"""

from .names import secrets_by_name
from .rules import secrets_by_rule


def mask(text: str) -> str:
    masked, done = "", 0
    for start, end in sorted([*secrets_by_name(text), *secrets_by_rule(text)]):
        # Secrets that overlap or touch get one mask.
        if start > done or done == 0:
            masked += text[done:start] + "[masked]"
        done = max(done, end)
    return masked + text[done:]
