"""Upload a build to the Hugging Face Hub, as one config of a dataset repository."""

import argparse
from pathlib import Path

from snli_augmented.cli.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder that build wrote")
    parser.add_argument("repo_id", metavar="REPO_ID", help="OWNER/NAME, or NAME for a repository of your own")
    parser.add_argument("--config-name", metavar="NAME", help="the config's name on the Hub (default: the build's)")
    parser.add_argument("--public", action="store_true", help="make a new repository public (default: private)")
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")


def run(args: argparse.Namespace) -> None:
    """Show what will change, then push."""
    from snli_augmented.building.hub_push import plan_push, send

    push = plan_push(args.folder.expanduser(), args.repo_id, config=args.config_name, public=args.public)
    visibility = "private" if push.private else "public"
    state = f"exists, and stays {visibility}" if push.parent else f"new, {visibility}"
    print(f"{push.repo_id} ({state}), config {push.config}")
    for path, content in push.uploads.items():
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        print(f"  upload  {printable(path)} ({size:,} bytes)")
    for path in push.deletions:
        print(f"  delete  {printable(path)}")
    if args.dry_run:
        print("\nThis was a dry run: nothing was changed.")
    else:
        print(f"\nPushed: {send(push)}\nOpen it with datasets.load_dataset({push.repo_id!r}, {push.config!r})")
