"""The file of `udom export`: NumPy's archive, which SciPy also opens as the sparse transitions."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from udom_env import Ruleset
from udom_env.files.writing import write_whole
from udom_env.solver.graph import END, START
from udom_env.solver.matrices import Matrices

FORMAT = 1


def write_matrices(path: Path, rules: Ruleset, matrices: Matrices) -> None:
    arrays: dict[str, Any] = matrices._asdict()
    transitions, content = arrays.pop("transitions"), io.BytesIO()
    # These are the keys of `scipy.sparse.save_npz`, which takes `format` for itself.
    arrays |= {key: getattr(transitions, key) for key in ("data", "indices", "indptr", "shape")}
    arrays |= {"format": b"csr", "_is_array": True}
    np.savez_compressed(
        content,
        **arrays,
        udom_format=FORMAT,
        start=START,
        end=END,
        action_names=rules.action_names,
        feature_names=rules.feature_names,
        feature_scales=rules.feature_scales,
        upper_bound=rules.hidden,
        rules=json.dumps(rules.to_dict()),
    )
    write_whole(path, content.getvalue())
