"""The user's account on the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalTokenNotFoundError
from huggingface_hub.utils import validate_repo_id

from snli_augmented.errors import InputError

_LOG_IN = "Run `hf auth login`, or set HF_TOKEN, with a token that may write."


def require_login() -> str:
    """Return the name of the user who is logged in, or refuse if there is no token that may write."""
    try:
        account = HfApi().whoami()
    except LocalTokenNotFoundError as error:
        raise InputError(f"You are not logged in to the Hugging Face Hub. {_LOG_IN}") from error
    # The client passes on whatever its HTTP library raises.
    except Exception as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code == 401:
            raise InputError(f"The Hugging Face Hub does not accept your token. {_LOG_IN}") from error
        # Only the type is shown: the text of an error about a malformed header holds the token.
        raise ConnectionError(
            f"The Hugging Face Hub could not check your login ({type(error).__name__}). "
            "Check the network, HF_HUB_OFFLINE and HF_ENDPOINT."
        ) from None
    if account.get("auth", {}).get("accessToken", {}).get("role") == "read":
        raise InputError(f"Your Hugging Face token may only read. {_LOG_IN}")
    return account["name"]


def full_repo_id(repo_id: str, user: str) -> str:
    """Return `OWNER/NAME`. A bare name is the user's own."""
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"Expected a repository as NAME or OWNER/NAME. {error}") from error
    return repo_id if "/" in repo_id else f"{user}/{repo_id}"


@contextmanager
def explained_errors(repo_id: str) -> Iterator[None]:
    """Turn any failure of a push into an error that says what to do."""
    try:
        yield
    except InputError:
        raise
    # The client passes on whatever its HTTP library and its uploader raise.
    except Exception as error:
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
        if status in (401, 403):
            raise InputError(f"You may not write to {repo_id}. Check its owner, and your token's rights.") from error
        cause = "someone else changed the repository meanwhile" if status in (409, 412) else error
        raise ConnectionError(
            f"The push to {repo_id} did not finish. It is one commit, so nothing is half done: run it again. "
            f"Cause: {cause}"
        ) from error
