"""`akash-sim logs`: what became of each order in a log, and why?"""
