"""Reading a user's file as text or as JSON, within a limit on its size."""

import json
from pathlib import Path
from typing import Any

from udom_env.errors import RulesError


def read_text(path: Path, megabytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(megabytes * 2**20 + 1)
    except OSError as error:
        raise RulesError(f"{path}: {error.strerror}") from None
    if len(content) > megabytes * 2**20:
        raise RulesError(f"{path}: the file is larger than the limit of {megabytes} MB")
    try:
        return content.decode(json.detect_encoding(content))  # YAML has the same encodings
    except UnicodeDecodeError as error:
        cause = f"{error.reason} at byte {error.start:,}"
        raise RulesError(f"{path}: not readable as text ({cause}); save it as UTF-8") from None


def read_json(path: Path, megabytes: int) -> Any:
    text = read_text(path, megabytes)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise RulesError(f"{place}: not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise RulesError(f"{path}: nested too deeply, or with too long a number") from None
