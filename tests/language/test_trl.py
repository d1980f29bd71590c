from functools import partial

import pytest
import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from tests.language.conftest import CALL
from udom_env import load_rules
from udom_env.solver import solve
from udom_env.text.trl import GameEnvironment, game_rows


def teach_to_call(model, tokenizer):
    """A random model never calls a tool. This one learns to retire or to go in, by chance."""
    environment = GameEnvironment()
    asked = [{"role": "user", "content": environment.reset(**game_rows("one-fight", 1)[0])}]
    prompt = tokenizer.apply_chat_template(
        asked, tools=[environment.play], add_generation_prompt=True, tokenize=False
    )
    texts = [prompt + CALL % move for move in ("retire", "enter throne")]
    batch = tokenizer(texts, padding=True, return_tensors="pt")
    labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
    labels[:, : len(tokenizer.encode(prompt))] = -100
    optimizer = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(80):
        optimizer.zero_grad()
        model(batch["input_ids"], labels=labels).loss.backward()
        optimizer.step()


@pytest.mark.parametrize("pay", ["regret", "outcome"])
def test_grpo_plays_through_the_tool_and_is_paid(tiny_model, tokenizer, pay):
    teach_to_call(tiny_model, tokenizer)
    before, games, paid = tiny_model.lm_head.weight.detach().clone(), [], []

    class Noted(GameEnvironment):
        def get_reward(self):
            games.append(self.game)
            paid.append(super().get_reward())
            return paid[-1]

    config = GRPOConfig(
        "out",
        max_steps=2,
        per_device_train_batch_size=6,
        num_generations=6,
        max_completion_length=300,
        max_tool_calling_iterations=1,
        learning_rate=1e-4,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        report_to="none",
        save_strategy="no",
    )
    trainer = GRPOTrainer(
        tiny_model,
        args=config,
        train_dataset=Dataset.from_list(game_rows("one-fight", 2)),
        processing_class=tokenizer,
        environment_factory=partial(Noted, pay),
    )
    trainer.train()
    assert {"retire", "enter throne"} <= {turn.move for it in games for turn in it.turns}
    retired = {it for it, game in zip(paid, games, strict=True) if game.over}
    assert retired == {-solve(load_rules("one-fight")).optimum if pay == "regret" else 0}
    logged = [it["reward"] for it in trainer.state.log_history if "reward" in it]
    assert sum(logged) / 2 == pytest.approx(sum(paid) / 12, abs=1e-4)
    assert torch.equal(tiny_model.lm_head.weight, before) == (len(set(paid)) == 1)
