"""`akash-sim market`: of many orders and providers, who bids on what?"""
