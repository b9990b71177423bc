"""nlpaug and CheckList, each in an environment of its own, which is made on first use.

    python benchmarks/peers.py

An environment lies in the cache, and sees this one's packages behind its own, so that torch and spaCy are the same.
"""

import hashlib
import json
import os
import site
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snli_augmented.cache import cache_folder

# The arguments of each `pip install`, in order.
INSTALLS = {
    # nlpaug fails on transformers 5.
    "nlpaug": ["transformers==4.57.1 huggingface-hub==0.36.0 tokenizers==0.22.1 gdown==5.2.0 nlpaug==1.1.11"],
    # CheckList's setup.py runs `pip install jupyter`, and then enables an extension that needs notebook 6.
    "checklist": [
        "setuptools==80.9.0 jupyter==1.0.0 notebook==6.5.7 ipython==8.12.3 ipywidgets==8.1.9 munch==4.0.0 "
        "iso-639==0.4.5",
        "--no-deps --no-build-isolation patternfork-nosql==3.6",
        "--no-deps --no-build-isolation checklist==0.0.11",
    ],
}


def environment(peer: str) -> Path:
    """Return the peer's interpreter."""
    digest = hashlib.sha256(repr((INSTALLS[peer], sys.prefix)).encode()).hexdigest()[:8]
    folder = cache_folder("peers") / f"{peer}-{digest}"
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    python, ready = Path(paths["scripts"], "python"), folder / "ready"
    if not ready.exists():
        print(f"Installing {peer} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        Path(paths["purelib"], "base.pth").write_text("\n".join(site.getsitepackages()))
        variables = os.environ | dict.fromkeys(["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"], str(folder / "jupyter"))
        for arguments in INSTALLS[peer]:
            command = [python, "-m", "pip", "install", "--quiet", "--no-compile", "--no-warn-conflicts"]
            subprocess.run([*command, *arguments.split()], env=variables, check=True)
        ready.touch()
    return python


@contextmanager
def serving(peer: str, task: str, *arguments: object) -> Iterator[Callable[[Any], Any]]:
    """Start a task of `peer_tasks.py`, and give a function that runs it on some items. It idles between calls."""
    command = [environment(peer), Path(__file__).with_name("peer_tasks.py"), task, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def answer() -> Any:
            if not (line := process.stdout.readline()):
                raise SystemExit(f"{peer} ended with status {process.wait()}.")
            return json.loads(line)

        def call(items: Any) -> Any:
            print(json.dumps(items), file=process.stdin, flush=True)
            return answer()

        answer()
        yield call


if __name__ == "__main__":
    for name in INSTALLS:
        print(environment(name))
