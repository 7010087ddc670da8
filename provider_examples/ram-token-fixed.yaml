# ram-token-missing.yaml with the `ram` token put in. It bids on a100-40gi.yaml.
# With --client-version 0.26.1 it still declines: that client leaves the token out.
attributes:
  - key: host
    value: akash
  - key: capabilities/gpu/vendor/nvidia/model/a100
    value: true
  - key: capabilities/gpu/vendor/nvidia/model/a100/ram/40Gi
    value: true
node_labels:
  - akash.network/capabilities.gpu.vendor.nvidia.model.a100
  - akash.network/capabilities.gpu.vendor.nvidia.model.a100.ram.40Gi
price_target_gpu_mappings: "a100=950,a100.40Gi=900"
