"""How a rule says that it cannot apply."""


class Refusal(Exception):
    """No row is better than a wrong row. The one argument names the reason, and each reason is counted."""
