"""Regression tests of a configuration: against another one, and against what is expected."""
