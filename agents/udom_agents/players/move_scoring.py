"""An open model from Hugging Face, which plays the legal move that it finds likeliest."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch

from udom_agents.errors import AgentError
from udom_agents.players.language import Prompt

_LEAD = "Move:"
_MOST_REMEMBERED = 100_000


class MoveScorer:
    """A move's score is the log-probability of the whole reply that names it."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model, self._tokenizer = model.eval(), tokenizer
        self._tokens: list[int] = []  # of the last prompt, whose keys and values are in `_cache`
        self._cache: Any = None
        self.reply = lru_cache(_MOST_REMEMBERED)(self._reply)

    def _reply(self, prompt: Prompt) -> str:
        return f"{_LEAD} {prompt.moves[int(self.scores(prompt).argmax())]}"

    @torch.inference_mode()
    def scores(self, prompt: Prompt) -> torch.Tensor:
        rows = [self._encoded(prompt, move) for move in prompt.moves]
        # The last shared token is left for the moves' own pass, as it predicts their first.
        shared = _common_length(rows) - 1
        most = getattr(self._model.config, "max_position_embeddings", None)
        if most and (longest := max(map(len, rows))) > most:
            raise AgentError(f"a prompt has {longest:,} tokens, and the model reads {most:,}")
        self._read(rows[0][:shared])
        ends = [torch.tensor(row[shared:]) for row in rows]
        tokens = torch.nn.utils.rnn.pad_sequence(ends, batch_first=True, padding_value=-1)
        tokens, cache = tokens.to(self._model.device), copy.deepcopy(self._cache)
        cache.batch_repeat_interleave(len(rows))
        logits = self._model(tokens[:, :-1].clamp(min=0), cache=cache).logits
        targets = tokens[:, 1:]
        chances = logits.float().log_softmax(-1).gather(2, targets.clamp(min=0)[..., None])[..., 0]
        scores: torch.Tensor = (chances * (targets >= 0)).sum(dim=1)
        return scores

    def _encoded(self, prompt: Prompt, move: str) -> list[int]:
        """With what ends the reply, or else `enter hall` would always beat `enter hall 2`."""
        tokenizer, reply = self._tokenizer, f"{_LEAD} {move}"
        if not tokenizer.chat_template:
            return list(tokenizer.encode(f"{prompt}\n{reply}\n"))
        asked = [{"role": "user", "content": str(prompt)}]
        text = tokenizer.apply_chat_template(asked, tokenize=False, add_generation_prompt=True)
        return list(tokenizer.encode(text + reply + tokenizer.eos_token, add_special_tokens=False))

    def _read(self, tokens: list[int]) -> None:
        """Every prompt starts with the rules, so most of the last one's work is kept."""
        kept = min(_common_length([tokens, self._tokens]), len(tokens) - 1)
        if not kept or any(self._cache.is_sliding):  # a sliding window cannot be wound back
            kept, self._cache = 0, None
        elif kept < len(self._tokens):
            self._cache.crop(kept - len(self._tokens))
        rest = torch.tensor([tokens[kept:]], device=self._model.device)
        read = self._model(rest, cache=self._cache, use_cache=True, logits_to_keep=1)
        self._tokens, self._cache = tokens, read.cache


def _common_length(rows: Sequence[Sequence[int]]) -> int:
    columns = enumerate(zip(*rows, strict=False))
    return next((n for n, column in columns if len(set(column)) > 1), min(map(len, rows)))


@lru_cache(maxsize=1)
def load_scorer(name: str) -> MoveScorer:
    """From the hub or a folder. Only safetensors are read, and none of the model's own code."""
    try:
        from transformers import AutoModelForCausalLM, AutoTokenizer
    except ImportError:
        hint = 'in a clone of udom-env, run pip install ".[hf]"'
        raise AgentError(f"hf:{name} needs transformers; {hint}") from None
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = AutoModelForCausalLM.from_pretrained(
            name,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,  # most CPUs are slow at less
        )
    except (OSError, ValueError) as error:
        raise AgentError(f"hf:{name} does not load: {str(error).splitlines()[0]}") from None
    return MoveScorer(model, tokenizer)
