"""`akash-sim inventory`: what does the provider believe it has?"""
