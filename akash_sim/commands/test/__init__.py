"""`akash-sim test`: do the examples and properties of a scenario file hold?"""
