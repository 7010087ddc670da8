"""`akash-sim diff`: does a change of configuration alter any decision?"""
