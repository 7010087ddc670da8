"""`akash-sim attributes`: which attributes should this hardware advertise?"""
