"""`python -m snli_augmented`: the command line, for `accelerate launch` and `torchrun`."""

from snli_augmented.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
