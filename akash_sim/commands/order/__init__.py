"""`akash-sim order`: which orders and attribute keys does this SDL make?"""
