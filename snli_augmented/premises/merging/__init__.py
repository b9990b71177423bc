"""Write a hypothesis's claim into a real premise, the host, and keep all of the host that does not stand in its way.

The claim goes in as it is for entailment, weakened for neutral and ruled out for contradiction, so that the three
labels read alike.
"""
