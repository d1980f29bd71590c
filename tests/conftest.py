import os
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings

# Compiled code is kept from run to run, but apart from the user's own cache.
os.environ.setdefault("UDOM_CACHE_DIR", str(Path(tempfile.gettempdir(), "udom-env-tests")))

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
