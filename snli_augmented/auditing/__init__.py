"""Measure how much a part of a pair gives its label away: probes, statistics and the report."""
