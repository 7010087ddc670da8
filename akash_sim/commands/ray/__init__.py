"""`akash-sim ray`: why does a demand on a Ray cluster stay pending? Ray is not needed."""
