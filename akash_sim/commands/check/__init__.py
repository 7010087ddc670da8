"""`akash-sim check`: is this provider ready to earn?"""
