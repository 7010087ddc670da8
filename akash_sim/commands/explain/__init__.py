"""`akash-sim explain`: what does a finding mean?"""
