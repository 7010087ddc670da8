# Helm values with nothing added. They can show why a provider declines, but
# never that it bids: they say nothing of its nodes.
domain: gpus.example
attributes:
  - key: host
    value: akash
  - key: capabilities/gpu/vendor/nvidia/model/h100
    value: true
price_target_cpu: 1.60
price_target_gpu_mappings: "h100=1450"
