"""What a text costs an agent, estimated without any one model's tokenizer."""

import re

# Paths and code cost far more than prose, so pieces are counted and not characters.
PIECE = re.compile(
    r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|[0-9]{1,3}|[!-/:-@\[-`{-~]{1,2}|\n+ *|[\u0080-\u07ff]{1,2}|[^\x00-\x7f]"
)


def count_tokens(text: str) -> int:
    return len(PIECE.findall(text))
