# The Helm values of one provider of the invented market. Its nodes, attributes and audit are in
# the snapshot, under this address.
from: akash1larch000000000000000000000000000000000
price_target_cpu: 2.00
price_target_memory: 1.00
price_target_gpu_mappings: "a100=1200,t4=100"
