"""A model's name as it may be published."""

import os
import re
from pathlib import Path


def public_name(name: str | Path) -> str:
    """A Hub id as it is; of a path, only its last part."""
    is_hub_id = re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", str(name)) and not Path(name).exists()
    return str(name) if is_hub_id else Path(os.path.normpath(Path(name).absolute())).name
