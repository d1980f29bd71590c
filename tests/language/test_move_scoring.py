import json

import pytest
import torch

from udom_agents.players import Prompt
from udom_agents.players.move_scoring import MoveScorer

RULES = "You play the party. Aim for the highest score."
PROMPTS = [
    Prompt(RULES, "Morale 10/10. Open: throne.", ["retire", "enter throne", "enter throne room"]),
    Prompt(RULES, "Morale 3/10. Fighting.", ["retreat", "attack", "force", "focus"]),
    Prompt(RULES, "Morale 3/10. Fighting.", ["force", "focus"]),
    Prompt("Other rules.", "Morale 3/10.", ["retreat", "retire"]),
]


@pytest.mark.parametrize("chats", [True, False])
def test_scores_differ_as_those_of_whole_replies_read_afresh(tiny_model, tokenizer, chats):
    tokenizer.chat_template = tokenizer.chat_template if chats else None
    scorer = MoveScorer(tiny_model, tokenizer)
    for prompt in PROMPTS:
        whole = []
        for move in prompt.moves:
            tokens = torch.tensor([scorer._encoded(prompt, move)])
            whole.append(-tiny_model(tokens, labels=tokens).loss.item() * (tokens.shape[1] - 1))
        scores = scorer.scores(prompt)
        assert (scores - scores[0]).tolist() == pytest.approx(
            [it - whole[0] for it in whole], abs=1e-2
        )
        assert scorer.reply(prompt) == f"Move: {prompt.moves[whole.index(max(whole))]}"


def test_a_model_in_a_folder_is_an_agent(tiny_model, tokenizer, udom):
    for part in (tiny_model, tokenizer):
        part.save_pretrained("Tiny")
    ran = udom("evaluate", "one-fight", "--agent", "hf:Tiny", "--json")
    (score,) = json.loads(ran.out)["agents"]
    assert (score["games"], score["refused_replies"]) == (100, 0)
    ran = udom("evaluate", "one-fight", "--agent", "hf:./missing/model")
    assert (ran.status, "does not load" in ran.err) == (2, True)
