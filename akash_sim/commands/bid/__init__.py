"""`akash-sim bid`: would this provider bid, at what price, and if not, why?"""
