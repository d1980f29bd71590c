"""Writing a run's YAML, and reading its JSON with a check of the format."""

import io
import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML

from udom_agents.training.errors import RunError

M = TypeVar("M", bound=BaseModel)


def to_yaml(data: dict[str, Any]) -> bytes:
    YAML().dump(data, content := io.BytesIO())
    return content.getvalue()


def read_json(model: type[M], content: str | bytes, path: Path, newest_format: int) -> M:
    """The format is checked first, since a newer file may differ in everything else."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RunError(f"{path}: damaged; it is not valid JSON ({error})") from None
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise RunError(f"{path}: it has no format number, so udom train did not write it")
    if version > newest_format:
        raise RunError(
            f"{path}: this release reads formats up to {newest_format}, not {version}; "
            "a newer run needs a newer udom-env"
        )
    try:
        return model.model_validate(data)
    except ValidationError as errors:
        fault = errors.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        raise RunError(f"{path}: damaged; {key}: {fault['msg'].lower()}") from None
