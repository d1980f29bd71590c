"""Stand-ins for a language model, which read the prompt as one would."""

import re


def legal_moves(prompt):
    return re.findall(r"^\d+\. (.+)$", prompt.rpartition("Legal moves:")[2], re.MULTILINE)


def preferring(*moves):
    """It names the first of these that is legal, or else the last on offer."""

    def reply(prompt):
        legal = legal_moves(prompt)
        return f"Let me think.\nMove: {next((it for it in moves if it in legal), legal[-1])}"

    return reply


brawler = preferring("attack")
